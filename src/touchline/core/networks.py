"""Where the pretrained networks that the studies name come from, fixed so that their weights cannot change."""

REVISIONS = {  # on Hugging Face; any other model is taken from its main branch
    "microsoft/xclip-base-patch32": "a2e27a78a2b5d802e894b8a1ef14f3a8ce490963",
    "timm/resnet18.a1_in1k": "491b427b45c94c7fb0e78b5474cc919aff584bbf",
    "timm/resnet50.a1_in1k": "767268603ca0cb0bfe326fa87277f19c419566ef",
    "timm/vgg16.tv_in1k": "b8d8aa2dd860af9233c8c67385a8097fd6c35d3f",
}
KINETICS = {  # torchvision's, for those who must know without loading it
    "mvit_v2_s": "https://download.pytorch.org/models/mvit_v2_s-ae3be167.pth",
    "r2plus1d_18": "https://download.pytorch.org/models/r2plus1d_18-91a641e6.pth",
}
