# Where each folder of the subset study's data is published. A folder is a list of sources:
#
#   url         the address; with `member`, that of a zip, whose `size` is checked
#   member      the file's path in that zip
#   to          its path in the folder, if that is not its name
#   files       each name, which stands for {} above, and its SHA-256. A range such as {0001..0100} has one, of
#               its files joined in order
#   content     what the SHA-256 covers, if not the bytes: a table's `numbers`, the value of `json`, MOT `tracks`
#               up to `last_frame`, the `roles` of gameinfo.ini, or MVFoul's scored `fouls`
#   values      in place of an address, what the JSON file holds
#
# The checksums are those of the copies behind the committed results.

otb/sequences:
- url: https://api.figshare.com/v2/file/download/42879853
  size: 2722980405
  member: OTB2015/{}
  files:
    Basketball/img/{0001..0725}.jpg: f4a6381a740ebb0e5a7c018932fbb3a1049434070f075047735c65fd06917e23
    Bolt2/img/{0001..0293}.jpg: cf25e8533e7c0ab35cc169638b79df28a4523e00e9962bbe26d09e418afdad37
    Car4/img/{0001..0659}.jpg: aee9b71410cef598cdee563d4fab9b9256e9d94affa372440dab99edb29a781f
    CarScale/img/{0001..0252}.jpg: 1b5dde950f61a223a1b5c25afb82faf6d6c64253076e6c221ad300840bf4b6b1
    Couple/img/{0001..0140}.jpg: 9bed301d06b232b68663644b3f33185de2dc94a9478106d5c54683dab55aaca4
    Crossing/img/{0001..0120}.jpg: a437afa353ceeadd8e40cb22fa5cce70b393a1f06d60a4cdbc75af656bdcca31
    David/img/{0300..0770}.jpg: 08203e65d40a8e6b97e14c96150e66de2b3852b22fa67d1d5837a96071445628
    Deer/img/{0001..0071}.jpg: f37846c88f99a51b51c58b291132961a505fc4b81290341c2bfc0155ba8eee74
    Football1/img/{0001..0074}.jpg: 80c7834548c424a14b8770e6dfcfe0485d7ed3bc32ca05a44c07c68da35c9f31
    Freeman1/img/{0001..0326}.jpg: 078715752923c2c2b319b6f577f4c595bd2bda068aa4b792c8fb0480fe22a583
    Girl/img/{0001..0500}.jpg: 564fc1880fd641c737eaa5f62dac972c7c2ef06335ae9a422f6f9d0b4dab8ecc
    Human9/img/{0001..0305}.jpg: 5a0c41eb562f420bb753d953b71f4537f2353dba2a91f05d2db14f6a1c49c727
    Jogging/img/{0001..0307}.jpg: 4b2dfbe25bc90386cf488813abf8bbff48d6abbf7dab42761adb02e7a3665e56
    MotorRolling/img/{0001..0164}.jpg: fa5356802a3061433dcb10ba318261b2b6d7a16ad3e6cacd813897217152ecf9
    Skiing/img/{0001..0081}.jpg: 8e906706905ef06eb21c79a46ddbdfb9795b1bc25c5f8b16d07b19235c117747
- url: https://api.figshare.com/v2/file/download/42879853
  size: 2722980405
  member: OTB2015/{}
  content: numbers
  files:
    Basketball/groundtruth_rect.txt: ee00c2f90c7e9db5f5234657a4ea4ca03ab5f36e829d067f19cc74f313f934c2
    Bolt2/groundtruth_rect.txt: 516fe3840eaa040a315d4f94c5f4b8ce63518ffe687af8d2a3a419ca70e16690
    Car4/groundtruth_rect.txt: 2e424b030158278447240967194f4267ce75144adbbc99b6e292a5d72f7ebdfc
    CarScale/groundtruth_rect.txt: 8a7c7373d854300f3f5cf49c113e8acb0c8796abf5130d2c00bb2b6162e7c073
    Couple/groundtruth_rect.txt: 3d0a6d4e112f3c4c309871c28475d4d42877219c7aee56a4faf4c027e5f4f0f1
    Crossing/groundtruth_rect.txt: e4e611770e13ce9e25c03d4fad30957b7717228f1e28415058d0fc53c90b62e1
    David/groundtruth_rect.txt: 8e46f079b39f7877f9650bcf2fc42879b03f22d77ef832ca1d3e1ed258269588
    Deer/groundtruth_rect.txt: f22bd21c55d23f24371993e4e5f36b09b744a204953a7de4654e99358900ad59
    Football1/groundtruth_rect.txt: 8140618a258f896cb4718c3204be082e52336beca7aa918ef693837945186ec5
    Freeman1/groundtruth_rect.txt: 91d312c06e9a9986155f73deddb974f057ee319e663c5fac0506eecce9c2d5f3
    Girl/groundtruth_rect.txt: d8392f792f0bda15cc4ebf847bd7edfa1de7e340eb5b546d80241cf0ad806440
    Human9/groundtruth_rect.txt: 061d6c7f270dd6fa02f2ac809b58d6ccfabdbb6a6bdf62d7b89fd5583efcbcf0
    Jogging/groundtruth_rect.1.txt: 83e9283b588349783bbbdeba888083daacb3391b653351761580207e63205b7f
    Jogging/groundtruth_rect.2.txt: ccd3f08fe1e6dbf7f1ebcf11cbccfef4bf226377bfaa616d745b8bdd409ad104
    MotorRolling/groundtruth_rect.txt: 584c6d0a69a47a053fb17c0c1fc48216464071bd03f21354220813433d2b3037
    Skiing/groundtruth_rect.txt: b7bc48bdf64fe91dfae0f342b06f91261ab35fad2648db7fcb5250f66f94a100

otb/published/KCF:
- url: https://raw.githubusercontent.com/ZhouYzzz/otb-toolkit/d912bf85ea2ff32c7f902f6d7590875584dd0343/results/OPE/{}_KCF.mat
  to: '{}.txt'
  content: numbers
  files:
    Basketball: 652b7bd277de9ad422722eb2ffc5ada089d49c15f31bdc043cb5c4623589aceb
    Bolt2: 07df170b449cc6525a3825e1e8a59be5d888b2ef9cbb8973dd2d9e34a90f07f1
    Car4: e156db55e2cbc0f6e674b488c17da29e65d34f5c890c135dd243f0f9fb3dbc9f
    CarScale: 3e877c0b0eaf8f50a4da5869c4e9a45b098375e86c587cfeee712818bffacfc5
    Couple: cf3b3fa59c3e52f314e9834907403eaa4aea30791a3763221fb72e7175eab8d1
    Crossing: d449f8668b6a56d0b2a5f5d7c4ff6d60cef707453b52ac722658fc5714b95235
    David: 3cd4fb42882768f209f0be47e14929f4ac845b33b7674ed0a87e35df7f88b5e9
    Deer: 139f2c45e62df9db0b6ab8c8c52aacd7cfb625aebabd6acc77868b6382101b92
    Football1: 46e385df750d51e00d0885d2a245dd7366f6e64bc3c779e02a5a0b62a01f918c
    Freeman1: cfec27d12ef9082a529daa848de1f76c727f0eeb1b87d6d7884ea8f1f8d8c71b
    Girl: fb39a4bc03c3482ae74e93d9eefd426e43837ad635c82d75117ee764aa80442e
    Human9: aadea2152dd04a0037ee27a27a1f8ebc8ef96b4b2dc0090843f708d07855a3ce
    Jogging-1: 195feed8a4fd08e2ea0174f5c0686a2891156e1ed723cb4b5df2d8aba6e168af
    Jogging-2: d363ff1cff3dcb564cf41bc28f78bc873c2d113a2f3a141fd492e1612cc288c0
    MotorRolling: 638d491503ef2169727bd9b22d8f9d25c9a04a0c7847b1f5d3a52c725605b21c
    Skiing: b01acf8e65b73dcff2a97d1454b193319013cd8f914276d234322af7239846df

otb/published/SAMF:
- url: https://raw.githubusercontent.com/ZhouYzzz/otb-toolkit/d912bf85ea2ff32c7f902f6d7590875584dd0343/results/OPE/{}_SAMF.mat
  to: '{}.txt'
  content: numbers
  files:
    Basketball: 091cac5b7d6c9888356f64cf8795de0327d33ef4aa0c486dd7429fda8a1e65b5
    Bolt2: 92792de3676936297b47448e4ceef851a720acc274f0be975081cbb4d5d424db
    Car4: a1d71ea2fd92d437263f43853d076dc6e5e29e7eba4568be56d84c30ffc9a85b
    CarScale: 3526e6d19b14ac3f32d4f50ba85376b03fff3910da4c600e86481b0c7a903678
    Couple: 9579c306726b2228979dc8bcedee6c4b7609a44f5c4fdba84120b2c90aac39d3
    Crossing: 86fbbc6833d3ad15817877e0290e2bce7ec8b11dd00b9356d40c60b322276741
    David: ade43c87cc8d603e582e6fe5e4c252fe6a1d5d6e68dd905361a4c1669669e6ef
    Deer: 874ada5cccc1f9878dfe45b405d386ba86915069b4bca4687cf44443a4a7c74b
    Football1: 6b667528720d65b68cd7dd81dd5118a47b52c899236b584809aa9e9a485c382e
    Freeman1: 6fb7f98da59478058844ca8c2cb2be21fc784799d610901489792871f7ec3963
    Girl: a6d2cff7712d5ca715503b24a9cb21991c32e8bba6afb33c0253c3a77a6b9191
    Human9: b2561b1f1d944a6e77c2b28cd98d299de091d3c21b06ba75c8e023265666bdc5
    Jogging-1: 14d766b8152fb7cf2992a37f1c0322a88b2f4d55d3efbbbc2826de27ca0ef676
    Jogging-2: 952349bbe5c9c181526db873417f188185ba357e0e01493475d5b380b3302e58
    MotorRolling: 48640a08014038d3382601fa7c0cc311ad108b8ba7ab02644c6ce5028aeaba8c
    Skiing: ee78fbfc0c53598850669313fd4c5259952269861f121f61bc222dd859ed2d3f

otb/published/Staple:
- url: https://raw.githubusercontent.com/ZhouYzzz/otb-toolkit/d912bf85ea2ff32c7f902f6d7590875584dd0343/results/OPE/{}_Staple.mat
  to: '{}.txt'
  content: numbers
  files:
    Basketball: 992db32a80eceb9c171087f64a786f84853b1d8b78b741ea0a4f49e4ea942100
    Bolt2: 94eaa6be3a35c0df2dd5677fd1c2d99c1f07ac82849f04866b5eef810f6d894f
    Car4: 5ece0314e408c0b4ec9a535bbbd5bf680f2036b4d664a42d37b18a544b6d7a68
    CarScale: 08f0723feacbeb25dca53ecbc60f80e714cbdc8158414162f29048b876c22be0
    Couple: 9d49c1df55abe99f9e08c90309dbbb680428b8c72020ba3dae438b147f8630ba
    Crossing: c07386f05b5931ca7771b9e8ce8b6f68ba30c94efa63420c60ceeddc7dc565d3
    David: dd3b80989f351214d670a383983c9919adddfce6a416869f4ffc4bbc71f2839a
    Deer: cc4ad40b83b4684ed19f2375340b7449af6bff21da9b09df31245d3e20d5a5a2
    Football1: e2604083ef28e8b208d544d50976a9fa30f6cad9f15f510a599f3bfdfc025ae3
    Freeman1: d7feddffff15e8d473a34b7fbf9df59180d5ac9d47c77154214ec517247fdc2b
    Girl: 86cd4db22773de455f0c232ca2fbc51283a95c1d5cef8611f25ec2c1209929fd
    Human9: 2158aadeacf30259f76453cbe0fcd03c4da8f6aebdcd4c2bbeed673dceea1c92
    Jogging-1: 715da753e5479df23e2fe20dbfe25c067051bef2138e3722553fd2a2bb7943df
    Jogging-2: 4b77257f4cf9c45d9313bf829ed29def35484656b11386e1495e643cab335c59
    MotorRolling: 090869ecd3ba68794ef76a0c0b494591666f36f2a9b9ab4f2314b436c6cf6a8e
    Skiing: 29df40c6d55ce83a0ae7f0f664752efef05bfaedc701c620e7f1044b311b4bf0

otb/published/CCOT:
- url: https://raw.githubusercontent.com/ZhouYzzz/otb-toolkit/d912bf85ea2ff32c7f902f6d7590875584dd0343/results/OPE/{}_CCOT.mat
  to: '{}.txt'
  content: numbers
  files:
    Basketball: 1787df9fe2cfc8b052b64c927f777db4e48e69e14f9fd3dfd5843f560d47c267
    Bolt2: f4be20ca89b5e7fe811c3dc1457fae865c49c2f1a7b42339f16d603e719b6937
    Car4: 766b2fdceaf9ce9015f09250239e37e7e89c1327559a9a3228a68dbba55a921b
    CarScale: 5bd0eb8c9094571dab7a460fc1612b75e02c563ba4db9054f0a849330b582347
    Couple: f57acc532c1623ac507bb1e7e2a601d60bf38ec7eb26579389e05bf93d2257a4
    Crossing: 4e59b59d8a4abef6c9ac81fdc964d05c132cb560bf4d6cc6416e38a74a394e7d
    David: 4219ed0e9fa8d155451d73cb7a4f5c0ad0051674b834c143c4d678ab1b692fa8
    Deer: f107c0e35d1c24ed1d43185b765a2818dfbcd5dc59e0da96db5dc35984cf5e92
    Football1: a6200ec7eb6d6439cfa2c18d3c0117e52a5c8145175b4d05923ce93de6dd3dfa
    Freeman1: 2ae258f664c537c12ead27796d4b1a7570ca6e7ae7990808d6d1859d5ccb7264
    Girl: 072ef8d008f9619857d083fb6eec3a07216d3b3b162b964a33b3eb0f84f02cf5
    Human9: ad29bb5b9f3c5b440851baca87fe9eebce3ccfc81f4c2340c82187c2b51e6095
    Jogging-1: 280f9472de739e1a48e487b8086e9803b6bbe56bf99b6712588469a50cb16d2e
    Jogging-2: 960de9c9f493d7810909ba889ff11b6220e5cd5ebcb882bfaada016a2bbfd15d
    MotorRolling: b7e3dc108bacecc097228a6d5073b25bcb358d8af6dccce7c89327ad09cf7c8c
    Skiing: 724fd64e6d2d37313e4aab1ac547e0608e9c8375c33a245c6c3b13677a2cd270

otb/published/SiamRPN++:
- url: https://raw.githubusercontent.com/Soarkey/tracking_raw_results/b85df5aa3e3b0904be5248c8a7aa51b3ab608033/OTB100/SiamRPN%2B%2B/{}.txt
  to: '{}.txt'
  content: numbers
  files:
    Basketball: 4e9861368367567362ee33689cf18bd9435edaac397674a80ff901bd70663ac4
    Bolt2: 7dbdaf7bb35ad2f8ba777845795555d81c561fa8798cbbd32e90be7ef389e7ca
    Car4: 378d64a211024817395c55da7a535459bd9beb19c61beedc955cfa4a6959c29b
    CarScale: 412e53a214ade6f9301689c985747519f72e5251a259077b17297c03f948f634
    Couple: 1a50b2a2b3bd00a21be270824c85d2be0dfc99f83fd5d6c7dab5665b5234f741
    Crossing: 59cd10d10e9af1c70d123f13104444b78a8bc3bc8f62e41e73c29d5db7d94e8f
    David: e3bd570c981f26058d61516b5bbb85e049801392fbfc2c6d896f3d84d9ddf17a
    Deer: 79727f302884748c117471af3a1f650f8c37db797a46f3dd86ce50bb3a00b017
    Football1: 170addf0f68be314cdf678ec2a6d45549e6feb061304b79ec179e684ded7da13
    Freeman1: c7af9bf153b18e8fa5db511bb473460998043e0867d800e7ddc1c8b93d7eb510
    Girl: a70c4845e1090c2b885111a836c732029ecf4adea797bff3226fded77b2b959f
    Human9: 8046a39d3f881516b468cf2eeda59f7e278b6c7fc7c977c4c85caebaa5eaf7b8
    Jogging-1: 5a24f05832ca4d94e6224a427127637c8cdacd15a695070c30b0e44b4a305b75
    Jogging-2: bd4bac6b204a0835105a4560e0a8ed05c74c2cc835fdc6acde7a5f1097c6e7c7
    MotorRolling: 56cf3f00b51cd5623dccee112aff82b3debab3024b7177a70e9bf8a156f82c35
    Skiing: 7538228a52325672c911a721c88b6ea7babfefdcb19ad91b86b67c9b20bc657b

# The labels beside these frames are VOT2016's, and the study uses VOT2015's.
vot:
- url: https://raw.githubusercontent.com/foolwood/DaSiamRPN/14f07c9ce42880d9d3baa868d657774edd888e3c/code/{}
  files:
    bag/{00000001..00000196}.jpg: 2be17a546f561846bfdeb383d60b077279f23eee079a22c933e559004af920cb
- url: https://raw.githubusercontent.com/bertinetto/siamese-fc/2ba2a56ad25681f61063916de4e21a2195d975c3/demo-sequences/vot15_{}
  content: numbers
  files:
    bag/groundtruth.txt: 48e169046dc4176cc6780ad1a3e1d2469f5afb62b9ca60de71e30535567becef

peers:
- url: https://raw.githubusercontent.com/HonglinChu/SiamTrackers/248663fde6bf7c40190cf10ee396d5662919ecd3/NanoTrack/models/nanotrackv2/{}
  files:
    nanotrack_backbone_sim.onnx: 530bdd0cd00f19afab79a863e71ba71e3312395a5dc9151af675082bdaaa2fc4
    nanotrack_head_sim.onnx: 0d8c0637be849f092cc7236cae02e55c8b9455ebe37ba50601d6115db4247cd9
- url: https://media.githubusercontent.com/media/opencv/opencv_zoo/fef72f8fa7c52eaf116d3df358d24e6e959ada0e/models/object_tracking_vittrack/{}
  files:
    object_tracking_vittrack_2023sep.onnx: 2990f0b7cd44d92afa48cd97db6de7be113fc1d9594fddb74e2725c10478e91d

# The frames have no SHA-256, since our copies are re-encoded. The revision pins them, and the zip's size and each
# member's CRC-32 are checked.
soccernet-tracking:
- url: https://huggingface.co/datasets/SoccerNet/SN-Tracking-2023/resolve/3777f456d908570e10b19e7354744640e77c351e/train.zip
  size: 9575523385
  member: train/{}
  files:
    SNMOT-060/img1/{000001..000500}.jpg: null
- url: https://huggingface.co/datasets/SoccerNet/SN-Tracking-2023/resolve/3777f456d908570e10b19e7354744640e77c351e/train.zip
  size: 9575523385
  member: train/{}
  content: tracks
  last_frame: 500
  files:
    SNMOT-060/gt/gt.txt: d25eba0aab4ebc46a45abd7d751dbd41553b920d1be5319ad5e1ddba6b251964
- url: https://huggingface.co/datasets/SoccerNet/SN-Tracking-2023/resolve/3777f456d908570e10b19e7354744640e77c351e/train.zip
  size: 9575523385
  member: train/{}
  content: roles
  files:
    SNMOT-060/gameinfo.ini: e38d5beba19be065c10fe5afad093d61e33b10ae0a43d7d041912a3fc606f461
- url: https://huggingface.co/datasets/SoccerNet/SN-Tracking-2023/resolve/3777f456d908570e10b19e7354744640e77c351e/test.zip
  size: 8711601474
  member: test/{}
  files:
    SNMOT-116/img1/{000001..000370}.jpg: null
- url: https://huggingface.co/datasets/SoccerNet/SN-Tracking-2023/resolve/3777f456d908570e10b19e7354744640e77c351e/test.zip
  size: 8711601474
  member: test/{}
  content: tracks
  last_frame: 370
  files:
    SNMOT-116/gt/gt.txt: 8093f1dd689c9b4497eec78e6951a0c4367ddac8a5937e191090d34d8d9ecbd0
- url: https://huggingface.co/datasets/SoccerNet/SN-Tracking-2023/resolve/3777f456d908570e10b19e7354744640e77c351e/test.zip
  size: 8711601474
  member: test/{}
  content: roles
  files:
    SNMOT-116/gameinfo.ini: 12a4582ea301bd3f55db1292ae3dcc25fb25cca69fb80ff7874ad5805596ee1d

soccernet-v2:
- url: https://huggingface.co/datasets/SoccerNet/SN-Labels/resolve/8e01649fe968da9f541c91019b65b3028b2425fc/{}
  content: json
  files:
    england_epl/2014-2015/2015-02-21 - 18-00 Chelsea 1 - 1 Burnley/Labels-cameras.json: 429dafc9e1f3ff838901ae71c24f97f9bcfdbe07e5765ae8cc8b205a559969de
    england_epl/2014-2015/2015-02-21 - 18-00 Chelsea 1 - 1 Burnley/Labels-v2.json: 1dfcb1ffc4e36a7f05b6c81e21bc8bdd46f9bf287a8ece40a95194353c058ea4
    england_epl/2014-2015/2015-02-21 - 18-00 Crystal Palace 1 - 2 Arsenal/Labels-cameras.json: 37508f354d3012d3197cbad8ef33062edd3785abf7d123b3dd32144ce5a62a62
    england_epl/2014-2015/2015-02-21 - 18-00 Crystal Palace 1 - 2 Arsenal/Labels-v2.json: f795e7b5852ada1b09ccc2a777e695b5e508b4c82fc9c5e16925903c98e2f917
    europe_uefa-champions-league/2015-2016/2015-09-29 - 21-45 FC Porto 2 - 1 Chelsea/Labels-cameras.json: e1262da587c92e02befb7968db7050151bfcbee4bbbf69ba9ad8c4af03985690
    europe_uefa-champions-league/2015-2016/2015-09-29 - 21-45 FC Porto 2 - 1 Chelsea/Labels-v2.json: 779f7c79a14faf986c35ea6c928dc20d3effe008f75af84f78a3a66eadfda6d0
    europe_uefa-champions-league/2015-2016/2016-04-05 - 21-45 Bayern Munich 1 - 0 Benfica/Labels-cameras.json: 8c8b0d1e671739cff4dc77642a08793870d5078e556ab03b53ea51a118f4e2d6
    europe_uefa-champions-league/2015-2016/2016-04-05 - 21-45 Bayern Munich 1 - 0 Benfica/Labels-v2.json: fd8eb9d5d8fd7bf37ce605d1007d2474cff6c123ed381715a2185d63857e911b
    spain_laliga/2016-2017/2016-11-19 - 18-15 Barcelona 0 - 0 Malaga/Labels-cameras.json: 35d4432d29884969ff814aa7c7bde8e9c4f3b220deb4cbab020677764235cd7b
    spain_laliga/2016-2017/2016-11-19 - 18-15 Barcelona 0 - 0 Malaga/Labels-v2.json: 58e232ed38290f294ed5c98afec10ac46ddf70b0c97e56408ab85d16b7a4f282
    spain_laliga/2016-2017/2017-04-08 - 21-45 Malaga 2 - 0 Barcelona/Labels-cameras.json: 9edb714523a28a40bcebee636bb21c77e4f2123d46918be242056c2f8d2cf35f
    spain_laliga/2016-2017/2017-04-08 - 21-45 Malaga 2 - 0 Barcelona/Labels-v2.json: cbf8ac14f9020ebf0e3c638f2e3f0b0d913ce9eb235bb6dc8d744183302d2174

mvfoul/sample:
- url: https://raw.githubusercontent.com/SoccerNet/sn-mvfoul/502fb44a76c254e332394f095d54abc830131a44/VARS%20interface/dataset/{}
  files:
    action_0/clip_0.mp4: 98dc65c585953bebffdb1694eb67ef6f3a09379aa66a339d08cf8d882d855cd5
    action_0/clip_1.mp4: c8beb711f102f42f1dfb1bff9119215c49ec5d56a83cc3feb16e3f85253d042a
    action_0/clip_2.mp4: 1f33c65c85c29e8129e7e625abf1b1063fe2f3d8c5cd15fe5abb812115db72af
    action_1/clip_0.mp4: 292b8b39547208e1242d28053b32d204f6c05e13738adafe6170568a4c005bf3
    action_1/clip_1.mp4: 3105b1ae61c87c59990be187a0f3c379596471b011a4f2a9f1a569731f2b4afa
    action_1/clip_2.mp4: 964c83b1ba01b855081e63b216c73a7a7a41f4c094ce9947c6f19331dce5f9fa
    action_2/clip_0.mp4: e305c02efa97e969c1fdaca86014ba54121c9eed01e6cc1bcd18d37b7ee3855d
    action_2/clip_1.mp4: bb9188e4875b3704276d1eee4e257fdbe3e6fac4c0107a0698168fe9fbae6033
    action_2/clip_2.mp4: 239cec3499ba42f49fd7e4d68e05ff4e31268c634ab3cb537a0c8b06e13884a0
    action_3/clip_0.mp4: e8f32c6aa2f0b8a6e9f5b77cb4563118d06f86e889d73862b06c2254c37526d0
    action_3/clip_1.mp4: 782fda45c28b3deae0a8285843a3f2295b45b202badd96a20db0dd765c407cbe
    action_4/clip_0.mp4: 5d5d55ad9cd2ebb779df296417b6f7aad3bb889746e3996441df9dc6a9a7a2d7
    action_4/clip_1.mp4: 20775e1b8db57a22e22a2ed377929a71dde7263fc8228418520bf0b6d1b1aba7
    action_4/clip_3.mp4: a0fb4460c6b9307b50c10da955e89f2902bbf314ad53d7129ef871ca3c40ec4d
    annotations.json: d54f2d1dc003c7ea1f7c56b57754854997bd1c33504c7e66f5a2bb1df55448ba

mvfoul/scoring:
- url: https://huggingface.co/datasets/SoccerNet/SN-MVFouls-2024/resolve/fdd521d146977bc58382eac754489469b147df19/test_720p.zip
  member: '{}'
  to: truth.json
  content: fouls
  files:
    annotations.json: 43318ac80e827d3e5c7f97dee85f74bf7532eea99b2c3d7eb8ab5e5a3a4ce44a
- url: https://raw.githubusercontent.com/alexVassi123/vars/7287e9e156b130e27ea2735f450b79d38192bb18/predictions/{}
  to: predictions_a.json
  files:
    THESIS_attention_s1/2026-04-14_13-32/predicitions_test_epoch_18.json: 6a05ded67f862c8a2c19982bc81b0584d106c9473c8345e49a2dc100f775c3f8
- url: https://raw.githubusercontent.com/alexVassi123/vars/7287e9e156b130e27ea2735f450b79d38192bb18/predictions/{}
  to: predictions_b.json
  files:
    THESIS_mean_s2/2026-04-14_05-54/predicitions_test_epoch_12.json: 567890da19d098a465ecca01001c0d0ef0abdf519cab7a3eecbe7d8f436a180e
- url: https://raw.githubusercontent.com/alexVassi123/vars/7287e9e156b130e27ea2735f450b79d38192bb18/predictions/{}
  to: predictions_c.json
  files:
    THESIS_cross_attention_s2/2026-04-15_04-11/predicitions_test_epoch_14.json: 3fc4b4257d212c8bb6187692e40c1da9136b54533620db4c306ae26901778256
# The official evaluator's scores, from logs/thesis_{attention_s1,mean_s2,cross_s2}.log at that commit.
- to: expected.json
  values:
    predictions_a.json:
      accuracy_offence_severity: 43.0279
      accuracy_action: 47.012
      balanced_accuracy_offence_severity: 38.8114
      balanced_accuracy_action: 34.7243
      leaderboard_value: 36.7679
    predictions_b.json:
      accuracy_offence_severity: 47.8088
      accuracy_action: 35.0598
      balanced_accuracy_offence_severity: 37.1103
      balanced_accuracy_action: 39.7154
      leaderboard_value: 38.4128
    predictions_c.json:
      accuracy_offence_severity: 43.4263
      accuracy_action: 41.4343
      balanced_accuracy_offence_severity: 32.0457
      balanced_accuracy_action: 31.101
      leaderboard_value: 31.5734

# A folder for each video, with only its labelled frames. UAV123's are those of its version at 10 frames/s.
beyond:
- url: https://raw.githubusercontent.com/gregorzadnik/acvm-exercise4/7909f1868f3f410e31079f8700fcf49fb329e764/workspace-dir/sequences/ball/{}
  to: VOT-ball/img/{}
  files: {'{00000000..00000601}.jpg': 1fc1f0fa0e0300edadf22b40c2fe03d2c33e8b6f0831c63159f02b196cbc6416}
- url: https://raw.githubusercontent.com/gregorzadnik/acvm-exercise4/7909f1868f3f410e31079f8700fcf49fb329e764/workspace-dir/sequences/ball/{}
  to: VOT-ball/VOT-ball_gt.txt
  files: {groundtruth.txt: aa3f93551a5af4596fdd5d6f2155ed71c102da51e07091bb4435332324d00c83}
- url: https://raw.githubusercontent.com/gregorzadnik/acvm-exercise4/b040b27e7deb7f0ed27baec8070868a51ce07f27/workspace-dir/sequences/bicycle/{}
  to: VOT-bicycle/img/{}
  files: {'{00000001..00000271}.jpg': 9c94a95a4c4881771b1b4c9b8b1cdb24065bf5dea6ae6076e96f9d45480bcdcc}
- url: https://raw.githubusercontent.com/gregorzadnik/acvm-exercise4/b040b27e7deb7f0ed27baec8070868a51ce07f27/workspace-dir/sequences/bicycle/{}
  to: VOT-bicycle/VOT-bicycle_gt.txt
  files: {groundtruth.txt: 5f6917923e764424cc4d46690c6cfabea948d1dc47eaaf37865c9b34f256c775}
- url: https://raw.githubusercontent.com/vision4robotics/ARCF-tracker/8acdb462ba7c408e0aad4aaa8a3e86383add1431/seq/person12/{}
  to: UAV123-person12/img/{}
  files: {'{000001..000201}.jpg': 6856b6142843d1dab23ef96f898ce4a189b087bdf60452cc2b579e110acef0b3}
- url: https://raw.githubusercontent.com/vision4robotics/ARCF-tracker/8acdb462ba7c408e0aad4aaa8a3e86383add1431/seq/{}
  to: UAV123-person12/UAV123-person12_1_gt.txt
  files: {person12_1.txt: 6f02fce0cbea2abdfbf2a5e0b7570fe10efdb440cce136af53aa520cc5005f92}
- url: https://raw.githubusercontent.com/vision4robotics/ARCF-tracker/8acdb462ba7c408e0aad4aaa8a3e86383add1431/seq/truck4/{}
  to: UAV123-truck4/img/{}
  files: {'{000001..000421}.jpg': c550b9aa85496febe951e575b5370dadc874191a70821a4fd4fa57d95c31436f}
- url: https://raw.githubusercontent.com/vision4robotics/ARCF-tracker/8acdb462ba7c408e0aad4aaa8a3e86383add1431/seq/{}
  to: UAV123-truck4/UAV123-truck4_1_gt.txt
  files: {truck4_1.txt: 4443840c5fb44bd5edd2ea1c9b065d9078d248f224e4cc669f04e39a5ad8cdff}
- {to: UAV123-truck4/UAV123-truck4_1_first.txt, values: 1}
- url: https://raw.githubusercontent.com/vision4robotics/ARCF-tracker/8acdb462ba7c408e0aad4aaa8a3e86383add1431/seq/{}
  to: UAV123-truck4/UAV123-truck4_2_gt.txt
  files: {truck4_2.txt: aa1bdef63b6438c3db7e04d7ce3248034fd537740733f5aa16558e6e8c661d77}
- {to: UAV123-truck4/UAV123-truck4_2_first.txt, values: 193}
- url: https://raw.githubusercontent.com/vision4robotics/ARCF-tracker/8acdb462ba7c408e0aad4aaa8a3e86383add1431/seq/building4/{}
  to: UAV123-building4/img/{}
  files: {'{000001..000263}.jpg': c82ee1f37df50b1f7364db9f5e84438a8812148705a143340f07ae05f0d16282}
- url: https://raw.githubusercontent.com/vision4robotics/ARCF-tracker/8acdb462ba7c408e0aad4aaa8a3e86383add1431/seq/{}
  to: UAV123-building4/UAV123-building4_gt.txt
  files: {building4.txt: 53dee0dffd5eadd859740435b8a1514a6819df387dbec91376e0704758b2d682}
- url: https://raw.githubusercontent.com/vision4robotics/ARCF-tracker/8acdb462ba7c408e0aad4aaa8a3e86383add1431/seq/boat1/{}
  to: UAV123-boat1/img/{}
  files: {'{000001..000301}.jpg': 6ad5198706611478d59d4632bc2714960d05cc3f54be295bf2e5377c1cefd3e0}
- url: https://raw.githubusercontent.com/vision4robotics/ARCF-tracker/8acdb462ba7c408e0aad4aaa8a3e86383add1431/seq/{}
  to: UAV123-boat1/UAV123-boat1_gt.txt
  files: {boat1.txt: a852ad3eca8d380da6bd4c6cfe7c7e503d0eb7c41e68c0c4cf56791be996344b}
- url: https://raw.githubusercontent.com/vision4robotics/ARCF-tracker/8acdb462ba7c408e0aad4aaa8a3e86383add1431/seq/wakeboard10/{}
  to: UAV123-wakeboard10/img/{}
  files: {'{000001..000157}.jpg': dba7be7f04de40c5c35c8e3cc74bf5a11a3b8c30f98ee752b5c08ee027dedd61}
- url: https://raw.githubusercontent.com/vision4robotics/ARCF-tracker/8acdb462ba7c408e0aad4aaa8a3e86383add1431/seq/{}
  to: UAV123-wakeboard10/UAV123-wakeboard10_gt.txt
  files: {wakeboard10.txt: 0d8364d1640745b4840d2944fd284684dcff1bd3dd9dff4662fff0cc50779c8c}
- url: https://raw.githubusercontent.com/vision4robotics/ARCF-tracker/8acdb462ba7c408e0aad4aaa8a3e86383add1431/seq/wakeboard7/{}
  to: UAV123-wakeboard7/img/{}
  files: {'{000001..000067}.jpg': 228032ee13aeaedff3d86ee4bab55823e8e050dd1f1a6016d2dccc273fd482ff}
- url: https://raw.githubusercontent.com/vision4robotics/ARCF-tracker/8acdb462ba7c408e0aad4aaa8a3e86383add1431/seq/{}
  to: UAV123-wakeboard7/UAV123-wakeboard7_gt.txt
  files: {wakeboard7.txt: be4a48faa83b2d8a8d814e23dd32b88c89e4ccad6d64a348062e54846457d772}
- url: https://raw.githubusercontent.com/vision4robotics/CPCF-Tracker/accf991c28ff8d88c705c62f504fdf3317741288/seq/bike1/{}
  to: UAV123-bike1/img/{}
  files: {'{000001..001029}.jpg': 6be08c6d6c50e46da9a9d8adbffaedfb055d6e27701da3e38da80592947113a2}
- url: https://raw.githubusercontent.com/vision4robotics/CPCF-Tracker/accf991c28ff8d88c705c62f504fdf3317741288/seq/{}
  to: UAV123-bike1/UAV123-bike1_gt.txt
  files: {bike1.txt: e6b260a38661ab2740bd17bd421bc4d4104b985f66d3f6be687c6f1fef5c6426}
- url: https://raw.githubusercontent.com/vision4robotics/TSD-Tracker/16d4be806cc99d2e9e6561dea094dcf4162324a3/UAV123_10fps/data_seq/group2/{}
  to: UAV123-group2/img/{}
  files: {'{000303..000591}.jpg': 17d2b6d09588500e1d7d3ee4557519e26c64ba07574c17ae9abbcdcb2cb94d11}
- url: https://raw.githubusercontent.com/vision4robotics/TSD-Tracker/16d4be806cc99d2e9e6561dea094dcf4162324a3/UAV123_10fps/anno/{}
  to: UAV123-group2/UAV123-group2_2_gt.txt
  files: {group2_2.txt: 5f156f1e70ac8b016f61c71b1d370b0f7a5f40165f812c53ef5e57d2c93e1615}
- url: https://raw.githubusercontent.com/vision4robotics/TSD-Tracker/16d4be806cc99d2e9e6561dea094dcf4162324a3/UAV123_10fps/data_seq/person11/{}
  to: UAV123-person11/img/{}
  files: {'{000001..000241}.jpg': 3d386f52bd80f148b69978dd8492b550af64603541d632e026d303aa0f810517}
- url: https://raw.githubusercontent.com/vision4robotics/TSD-Tracker/16d4be806cc99d2e9e6561dea094dcf4162324a3/UAV123_10fps/anno/{}
  to: UAV123-person11/UAV123-person11_gt.txt
  files: {person11.txt: b5ecfd918fa79a83f3dffd97feae37b494f1d9e60a4287f962e784f0a3aaf025}
- url: https://raw.githubusercontent.com/vision4robotics/TSD-Tracker/16d4be806cc99d2e9e6561dea094dcf4162324a3/UAV123_10fps/data_seq/person9/{}
  to: UAV123-person9/img/{}
  files: {'{000001..000221}.jpg': 2012c5e9ef28dc4aa1d3ab4cabdc2e6ef178660903bd578a351a3e021a7daed0}
- url: https://raw.githubusercontent.com/vision4robotics/TSD-Tracker/16d4be806cc99d2e9e6561dea094dcf4162324a3/UAV123_10fps/anno/{}
  to: UAV123-person9/UAV123-person9_gt.txt
  files: {person9.txt: 87fc08586a9a7eea484c7099f43603965c814e799da06bba1793d7b445cd46f9}
- url: https://raw.githubusercontent.com/vision4robotics/TSD-Tracker/16d4be806cc99d2e9e6561dea094dcf4162324a3/DTB70/BMX3/img/{}
  to: DTB70-BMX3/img/{}
  files: {'{00001..00121}.jpg': dc08668b8917a1cab7791e90461dffb85e7eb319cf39968fdf0404666f2dd998}
- url: https://raw.githubusercontent.com/vision4robotics/TSD-Tracker/16d4be806cc99d2e9e6561dea094dcf4162324a3/DTB70/BMX3/{}
  to: DTB70-BMX3/DTB70-BMX3_gt.txt
  files: {groundtruth_rect.txt: f257047905e9d4b0d96510baefc9891a3da39abad15026206efcb68cda21e263}
- url: https://raw.githubusercontent.com/vision4robotics/TSD-Tracker/16d4be806cc99d2e9e6561dea094dcf4162324a3/DTB70/Gull1/img/{}
  to: DTB70-Gull1/img/{}
  files: {'{00001..00120}.jpg': b717ac2c33028e8c7b2b2c841bb3b30d9e2996200fa923e823bfac9cb51c5a2f}
- url: https://raw.githubusercontent.com/vision4robotics/TSD-Tracker/16d4be806cc99d2e9e6561dea094dcf4162324a3/DTB70/Gull1/{}
  to: DTB70-Gull1/DTB70-Gull1_gt.txt
  files: {groundtruth_rect.txt: 46df7063bddb0b8c68bcd06bc8ee364916d6ac3b19910f8c9dc4aa1ddb9e9ab2}
- url: https://raw.githubusercontent.com/vision4robotics/TSD-Tracker/16d4be806cc99d2e9e6561dea094dcf4162324a3/DTB70/Animal3/img/{}
  to: DTB70-Animal3/img/{}
  files: {'{00001..00309}.jpg': 415bf68b579870d87b3cec5b83bfea317b1b5397e6f87e3a0549354ff217cea1}
- url: https://raw.githubusercontent.com/vision4robotics/TSD-Tracker/16d4be806cc99d2e9e6561dea094dcf4162324a3/DTB70/Animal3/{}
  to: DTB70-Animal3/DTB70-Animal3_gt.txt
  files: {groundtruth_rect.txt: b4adf7b4b1237bcc9858341efc18e171a704d0dee8670408a145ff0ceb2a6619}
- url: https://raw.githubusercontent.com/vision4robotics/IBRI-tracker/770fbf2a0aa1daa0fd302804b51fef82731287ef/IBRI_v2/seq/S1606/{}
  to: UAVDT-S1606/img/{}
  files: {'img{000001..000655}.jpg': 35f9801510e11bb7f4786db3505c6577b298982280214a8bd2afde604fda03ef}
- url: https://raw.githubusercontent.com/vision4robotics/IBRI-tracker/770fbf2a0aa1daa0fd302804b51fef82731287ef/IBRI_v2/seq/{}
  to: UAVDT-S1606/UAVDT-S1606_gt.txt
  files: {S1606_gt.txt: b36824f3ed4b17fc5ede4193a36c80367fd6e9d5c0863219e7485effb2b2ed5e}
- url: https://raw.githubusercontent.com/vision4robotics/IBRI-tracker/770fbf2a0aa1daa0fd302804b51fef82731287ef/IBRI_v2/seq/S0601/{}
  to: UAVDT-S0601/img/{}
  files: {'img{000001..000082}.jpg': 17b27e92c3af625f3abb573bc42047f56cf73321875fc78226e276a5305e1d60}
- url: https://raw.githubusercontent.com/vision4robotics/IBRI-tracker/770fbf2a0aa1daa0fd302804b51fef82731287ef/IBRI_v2/seq/{}
  to: UAVDT-S0601/UAVDT-S0601_gt.txt
  files: {S0601_gt.txt: 12b164f4746d571de1781fcf3cf55fbb7e35af5088d74433de4fcf90d580b47b}
- url: https://raw.githubusercontent.com/vision4robotics/IBRI-tracker/770fbf2a0aa1daa0fd302804b51fef82731287ef/IBRI_v1/seq/S1001/{}
  to: UAVDT-S1001/img/{}
  files: {'img{000001..000353}.jpg': f99d1f97bd2a5265ece578e0d45f3aef043488485839fa186d0cb4a93dca5f91}
- url: https://raw.githubusercontent.com/vision4robotics/IBRI-tracker/770fbf2a0aa1daa0fd302804b51fef82731287ef/IBRI_v1/seq/{}
  to: UAVDT-S1001/UAVDT-S1001_gt.txt
  files: {S1001_gt.txt: 8dca6324505ae3074b79663a33232c7219be406f1e8ac4d29d97e60af1842590}
