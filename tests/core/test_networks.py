import huggingface_hub
import pytest

from touchline.core.errors import InputError
from touchline.core.networks import CHECKSUMS, hub_weights

RESNET = "timm/resnet18.a1_in1k"


def test_a_download_is_checked_and_a_wrong_one_is_not_kept(tmp_path, monkeypatch):
    copy = tmp_path / "weights"
    copy.write_bytes(hub_weights(RESNET).read_bytes())
    monkeypatch.setattr(huggingface_hub, "try_to_load_from_cache", lambda *_, **__: None)
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", lambda *_, **__: str(copy))
    assert hub_weights(RESNET) == copy
    copy.write_bytes(b"other")
    with pytest.raises(InputError, match=CHECKSUMS[RESNET]):
        hub_weights(RESNET)
    assert not copy.exists()
