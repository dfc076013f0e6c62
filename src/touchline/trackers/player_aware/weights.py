"""Where a pretrained network's weights are."""

from pathlib import Path

from touchline.core.errors import InputError
from touchline.core.networks import FILE, hub_weights


def weights_file(source: str) -> Path:
    """The safetensors file of a folder, or of a Hugging Face model, which is downloaded once."""
    folder = Path(source).expanduser()
    if folder.is_dir():
        if (folder / FILE).is_file():
            return folder / FILE
        raise _missing(source, f"the folder has no {FILE}")

    try:
        return hub_weights(source)
    except InputError:
        raise
    except (OSError, ValueError) as error:
        cause = f"it is no folder, and Hugging Face did not supply it ({type(error).__name__})"
        raise _missing(source, cause) from error


def _missing(source: str, cause: str) -> InputError:
    return InputError(
        f"no weights at {source!r}: {cause}; get them with `hf download timm/vgg16.tv_in1k {FILE} "
        "--local-dir FOLDER` and set backbone to FOLDER"
    )
