import numpy as np
import pytest
import timm
import torch
from conftest import texture
from safetensors.torch import save_file

from touchline.core.errors import InputError
from touchline.trackers.player_aware.backbone import DEVIATION, MEAN, load_backbone
from touchline.trackers.player_aware.weights import FILE, weights_file
from touchline.trackers.player_aware.winograd import Winograd

RESNET = "timm/resnet18.a1_in1k"
WINDOW = texture(3, 64, 64, 12) // 2 + 64


def features(source=RESNET, stride=8, precision="float32", device="cpu", windows=(WINDOW,)):
    return np.array(load_backbone(str(source), 64, stride, precision, device)(windows), np.float32)


@torch.no_grad()
def outputs(first, second):
    x = torch.tensor((WINDOW[..., ::-1] / 255 - MEAN) / DEVIATION).float().permute(2, 0, 1)[None]
    return torch.cat([first(x), second(first(x))], 1).permute(0, 2, 3, 1).numpy()


@pytest.mark.parametrize("size", [(1, 1), (4, 8), (7, 13)])
def test_winograd_gives_the_plain_convolution(size):
    torch.manual_seed(0)
    x, weight, bias = torch.randn(2, 5, *size), torch.randn(3, 5, 3, 3), torch.randn(3)
    expected = torch.nn.functional.conv2d(x, weight, bias, padding=1)
    np.testing.assert_allclose(Winograd(weight, bias)(x), expected, atol=1e-3)


def test_resnet_gives_timms_features():
    net = timm.create_model("resnet18", checkpoint_path=weights_file(RESNET)).eval()
    first = torch.nn.Sequential(net.conv1, net.bn1, net.act1, net.maxpool, net.layer1, net.layer2[0])
    np.testing.assert_allclose(features(), outputs(first, net.layer2[1]), atol=1e-3)


@pytest.mark.parametrize("stride", [4, 8])
def test_vgg_from_a_folder_gives_conv4_1_and_conv4_3(tmp_path, stride):
    """A narrow VGG-16 with seeded weights: the layout is under test, not the features."""
    torch.manual_seed(0)
    layers = [8, 8, "M", 8, 8, "M", 8, 8, 8, "M", 8, 8, 8, "M", 8, 8, 8, "M"]
    net = timm.models.vgg.VGG(layers, num_classes=0, mlp_ratio=0.01)
    save_file(net.state_dict(), tmp_path / FILE)
    if stride == 4:
        net.features[16] = torch.nn.Identity()
    expected = outputs(net.features[:19], net.features[19:23])
    np.testing.assert_allclose(features(tmp_path, stride), expected, atol=1e-4)
    fastest = features(tmp_path, stride, "auto")
    for half in (slice(8), slice(8, 16)):
        assert np.corrcoef(fastest[..., half].ravel(), expected[..., half].ravel())[0, 1] > 0.98


@pytest.mark.parametrize(("precision", "device"), [("auto", "cpu"), ("float16", "auto")])
def test_lower_precisions_agree_with_float32(precision, device):
    assert np.corrcoef(features(precision=precision, device=device).ravel(), features().ravel())[0, 1] > 0.97


def test_a_grey_window_is_a_colour_window_without_colour():
    grey = WINDOW[..., 0]
    assert (features(windows=[grey]) == features(windows=[np.dstack([grey] * 3)])).all()


def test_instances_share_weights():
    assert load_backbone(RESNET, 64, 8, "auto", "auto") is load_backbone(RESNET, 64, 8, "auto", "auto")


def test_missing_weights_say_how_to_get_them(tmp_path):
    for source in (tmp_path, tmp_path / "no such folder"):
        with pytest.raises(InputError, match=r"no weights at .*hf download timm/vgg16"):
            features(source)


def test_other_files_are_refused(tmp_path):
    save_file(
        {"layer2.1.conv2.weight": torch.ones(1), "layer3.2.conv1.weight": torch.ones(1)}, tmp_path / FILE
    )
    with pytest.raises(InputError, match="VGG-16 or ResNet-18"):
        features(tmp_path)
    (tmp_path / FILE).write_bytes(weights_file(RESNET).read_bytes()[:50_000])
    with pytest.raises(InputError, match="download them again"):
        features(tmp_path)


def test_int8_is_refused_on_a_gpu():
    with pytest.raises(InputError, match=r"GPU|x86"):
        features(precision="int8", device="cuda")
