import json
from contextlib import nullcontext

import numpy as np
import pytest
import torch
from foul_samples import TINY
from hypothesis import given
from hypothesis import strategies as st
from video_samples import counting_video, encode, numbers

from touchline.core.errors import InputError
from touchline.datasets.mvfoul import CameraView
from touchline.fouls.clips.sampling import read_view
from touchline.fouls.model.augment import DRAWS, augment
from touchline.fouls.model.classifier import Classifier, gather_views
from touchline.fouls.model.device import Device
from touchline.fouls.model.encoders import make_encoder
from touchline.fouls.model.pooling import make_pooling
from touchline.fouls.settings import Settings

CPU = Device(torch.device("cpu"), bfloat16=False)


def random_frames(views, settings):
    shape = (views, settings.frames, settings.height, settings.width, 3)
    return torch.randint(256, shape, dtype=torch.uint8, generator=torch.Generator().manual_seed(0))


def test_the_default_frames_are_the_released_baselines(tmp_path):
    clip = counting_video(tmp_path / "clip.mp4", 126)
    assert numbers(read_view(CameraView(clip, True), Settings())) == [
        *(63, 65, 66, 68, 69, 71, 72, 74, 75, 77, 78, 80, 81, 83, 84, 86)
    ]
    assert numbers(read_view(CameraView(clip, True, 1.0), Settings(stride=2))) == list(range(9, 41, 2))
    assert numbers(read_view(CameraView(clip, True, 0.0), Settings(frames=4, stride=1))) == [0, 0, 0, 1]
    with pytest.raises(InputError, match=r"the foul at 6 s is outside the clip of 5\.0 s"):
        read_view(CameraView(clip, True, 6.0), Settings())


def test_full_width_keeps_the_edges_that_a_crop_loses(tmp_path):
    image = np.zeros((32, 96, 3), np.uint8)
    image[:, :16, 2] = 255
    view = CameraView(encode(tmp_path / "clip.mp4", [image] * 3), True, 0.04)
    assert read_view(view, Settings(**TINY))[..., 0].max() > 200
    assert read_view(view, Settings(**TINY, full_width=False))[..., 0].max() < 30


@pytest.mark.parametrize("pooling", ["mean", "max", "attention"])
@given(counts=st.lists(st.integers(1, 6), min_size=1, max_size=4))
def test_an_action_is_classified_alike_alone_and_in_a_mixed_batch(pooling, counts):
    torch.manual_seed(0)
    model = Classifier(Settings(pooling=pooling, hidden=8), torch.nn.Identity(), 6).eval()
    features = torch.randn(sum(counts), 6)
    together = model.predict(gather_views(features, [True] * len(features), counts, CPU), CPU)
    for own, batched in zip(features.split(counts), together, strict=True):
        (alone,) = model.predict(gather_views(own.flip(0), [True] * len(own), [len(own)], CPU), CPU)
        assert batched.probabilities["type"] == pytest.approx(alone.probabilities["type"], abs=1e-5)
        assert batched.view_weights == pytest.approx(alone.view_weights[::-1], abs=1e-5)
        assert sum(batched.view_weights) == pytest.approx(1)


@pytest.mark.parametrize(
    ("pooling", "pooled", "weights"),
    [("mean", [2, 1], [1 / 2, 1 / 2]), ("max", [3, 2], [0, 1]), ("attention", [2.6, 1.6], [4 / 20, 16 / 20])],
)
def test_pooling_by_hand(pooling, pooled, weights):
    features = torch.tensor([[[1.0, 0], [3, 2], [99, 99]]])
    result = make_pooling(pooling, 2)(features, torch.tensor([[True, True, False]]))
    assert result[0][0].tolist() == pytest.approx(pooled)
    assert result[1][0].tolist() == pytest.approx([*weights, 0])


def test_the_view_embedding_tells_live_from_replay():
    model = Classifier(Settings(view_embedding=True), torch.nn.Identity(), 4).eval()
    torch.nn.init.normal_(model.view_embedding)
    live, replay = model.predict(gather_views(torch.ones(2, 4), [True, False], [1, 1], CPU), CPU)
    assert live.probabilities["type"] != pytest.approx(replay.probabilities["type"], abs=1e-4)


def test_augmentation_is_shared_by_a_views_frames():
    clips = torch.rand(1, 1, 3, 12, 20, generator=torch.Generator().manual_seed(0)).repeat(2, 3, 1, 1, 1)
    draws = torch.full((2, DRAWS), 0.5)
    draws[1, 7] = 1
    neutral, flipped = augment(clips, draws)
    torch.testing.assert_close(neutral, clips[0])
    torch.testing.assert_close(flipped, clips[1].flip(-1))
    altered = augment(clips, torch.rand(2, DRAWS, generator=torch.Generator().manual_seed(1)))
    torch.testing.assert_close(altered[:, 0], altered[:, 2])
    assert not torch.allclose(altered[0], altered[1], atol=0.1)
    assert 0 <= altered.min() <= altered.max() <= 1


@pytest.mark.parametrize(("name", "size"), [("r2plus1d_18", 512), ("mvit_v2_s", 768)])
def test_kinetics_architectures_take_wide_frames_and_learn(name, size):
    settings = Settings(encoder=name, pretrained=False, frames=4, width=58, height=32)
    encoder = make_encoder(settings)
    features = encoder(random_frames(2, settings))
    assert features.shape == (2, size) == (2, encoder.size)
    features[:, 0].sum().backward()
    assert all(weights.grad.isfinite().all() for weights in encoder.parameters())


@pytest.mark.parametrize("pooling", ["mean", "max", "attention"])
def test_a_training_step_leaves_no_tensor_on_the_host(monkeypatch, pooling):
    # The meta device refuses to mix with host tensors, as a GPU does, but has no autocast.
    monkeypatch.setattr(torch, "autocast", lambda *_, **__: nullcontext())
    meta, settings = (
        Device(torch.device("meta"), False),
        Settings(**TINY, pooling=pooling, view_embedding=True),
    )
    encoder = make_encoder(settings)
    model = Classifier(settings, encoder, encoder.size).to(meta.where).train()
    frames = torch.zeros(3, 2, 32, 32, 3, dtype=torch.uint8)
    logits = model(gather_views(frames, [True, False, True], [2, 1], meta)).logits
    torch.cat(list(logits.values()), 1).sum().backward()
    assert all(parameter.grad.is_meta for parameter in model.parameters())


def test_kinetics_weights_are_loaded_or_their_absence_is_an_error(monkeypatch):
    from torchvision.models import WeightsEnum, get_model

    def unreachable(*args, **kwargs):
        raise OSError("no route")

    monkeypatch.setattr(WeightsEnum, "get_state_dict", unreachable)
    with pytest.raises(InputError, match=r"cannot load the encoder mvit_v2_s \(no route\)"):
        make_encoder(Settings())
    published = get_model("mvit_v2_s").state_dict()
    monkeypatch.setattr(WeightsEnum, "get_state_dict", lambda *args, **kwargs: published)
    assert torch.equal(make_encoder(Settings()).network.model.conv_proj.weight, published["conv_proj.weight"])


def tiny_hub_model(folder, kind):
    import transformers

    tower = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
    vision = {**tower, "image_size": 32, "patch_size": 16, "num_frames": 2}
    mit = {f"mit_{name}": value for name, value in tower.items()}
    xclip = {"text_config": tower, "vision_config": vision | mit, "projection_dim": 16}
    config = transformers.AutoConfig.for_model(kind, **(xclip if kind == "xclip" else vision))
    transformers.AutoModel.from_config(config).save_pretrained(folder)
    pixels = {"image_mean": [0.5] * 3, "image_std": [0.25] * 3}
    (folder / "preprocessor_config.json").write_text(json.dumps(pixels))
    return str(folder)


@pytest.mark.parametrize("kind", ["xclip", "videomae", "timesformer"])
def test_hugging_face_video_encoders(tmp_path, kind):
    settings = Settings(encoder=tiny_hub_model(tmp_path, kind), frames=4, width=64, height=32)
    encoder, frames = make_encoder(settings).eval(), random_frames(3, settings)
    features = encoder(frames)
    assert features.shape == (3, encoder.size)
    torch.testing.assert_close(encoder(frames[1:2]), features[1:2], atol=1e-4, rtol=0)
    with pytest.raises(InputError, match="needs a multiple of 2 frames"):
        make_encoder(Settings(encoder=settings.encoder, frames=3))
    (tmp_path / "model.safetensors").unlink()
    with pytest.raises(InputError, match="cannot load the encoder"):
        make_encoder(settings)


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"poling": "max"}, "did you mean pooling"),
        ({"pooling": "sum"}, "unknown pooling"),
        ({"epochs": "ten"}, "epochs must be"),
        ({"width": 10**6}, "width must be from"),
        ({"encoder": "mvit_v2"}, "did you mean mvit_v2_s"),
    ],
)
def test_bad_settings_are_refused(values, message):
    with pytest.raises(InputError, match=message):
        make_encoder(Settings.parse(values))
