"""Where the pretrained networks that the studies name come from, fixed so that their weights cannot change."""

import hashlib
from pathlib import Path

from touchline.core.errors import InputError

FILE = "model.safetensors"
REVISIONS = {  # on Hugging Face; any other model is taken from its main branch
    "microsoft/xclip-base-patch32": "a2e27a78a2b5d802e894b8a1ef14f3a8ce490963",
    "timm/resnet18.a1_in1k": "491b427b45c94c7fb0e78b5474cc919aff584bbf",
    "timm/resnet50.a1_in1k": "767268603ca0cb0bfe326fa87277f19c419566ef",
    "timm/vgg16.tv_in1k": "b8d8aa2dd860af9233c8c67385a8097fd6c35d3f",
}
CHECKSUMS = {  # SHA-256 of FILE, for the networks behind the committed results
    "timm/resnet18.a1_in1k": "80c49dee3da4822c009c5a7fe591e9223c5a2cfcf95a4067ca4dfb5a7b89c612",
    "timm/vgg16.tv_in1k": "57b026918159a6bf9faf8405c3a551903768e7138989d9c6224a14227203fad8",
}
KINETICS = {  # torchvision's, for those who must know without loading it
    "mvit_v2_s": "https://download.pytorch.org/models/mvit_v2_s-ae3be167.pth",
    "r2plus1d_18": "https://download.pytorch.org/models/r2plus1d_18-91a641e6.pth",
}


def hub_weights(name: str) -> Path:
    """A model's FILE in Hugging Face's cache. It is checked when it is downloaded."""
    import huggingface_hub

    revision = REVISIONS.get(name)
    if isinstance(cached := huggingface_hub.try_to_load_from_cache(name, FILE, revision=revision), str):
        return Path(cached)
    path = Path(huggingface_hub.hf_hub_download(name, FILE, revision=revision))
    if name in CHECKSUMS:
        with path.open("rb") as file:
            found = hashlib.file_digest(file, "sha256").hexdigest()
        if found != CHECKSUMS[name]:
            path.resolve().unlink()
            path.unlink(missing_ok=True)
            raise InputError(
                f"{name}: {FILE} has the checksum {found}, not {CHECKSUMS[name]}; it was discarded"
            )
    return path
