"""Files of Hugging Face datasets.

huggingface_hub finds the file, its checksum and the user's token. The bytes come through our own
`download`, because the library starts a file again once its process has been stopped.
"""

import re
from http import HTTPStatus
from pathlib import Path

from huggingface_hub import HfFileMetadata, constants, get_hf_file_metadata, hf_hub_url
from huggingface_hub.errors import HfHubHTTPError, OfflineModeIsEnabled
from huggingface_hub.utils import build_hf_headers, httpx

from touchline.core.download import PASSING_STATUSES, Interrupted, download, retry
from touchline.core.errors import InputError

SHA256 = re.compile("[0-9a-f]{64}")  # the ETag of a large file; a small one has its git hash


def hub_file(
    repository: str, name: str, folder: Path, *, revision: str = "main", endpoint: str | None = None
) -> Path:
    """Fetch the file `name` of a dataset to `folder / name`, unless it is there already."""
    page = f"{endpoint or constants.ENDPOINT}/datasets/{repository}"
    advice = f"ask for access at {page}, then put a read token of that account in HF_TOKEN"

    def address(revision: str) -> str:
        return hf_hub_url(repository, name, repo_type="dataset", revision=revision, endpoint=endpoint)

    def look_up() -> HfFileMetadata:
        try:
            return get_hf_file_metadata(address(revision), endpoint=endpoint)
        except HfHubHTTPError as error:
            status = error.response.status_code
            if status in PASSING_STATUSES:
                raise Interrupted(f"the server answered {status}") from None
            if status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
                raise InputError(f"{repository}: no access to {name} ({status}); {advice}") from None
            raise InputError(f"{repository}: no file {name} at {revision} ({status}); see {page}") from None
        except OfflineModeIsEnabled:
            raise InputError(f"{repository}: cannot fetch {name} while HF_HUB_OFFLINE is set") from None
        except (httpx.LocalProtocolError, UnicodeError):
            raise InputError(f"{repository}: the token has characters that no token has; {advice}") from None
        except httpx.TransportError as error:
            raise Interrupted(f"the connection failed ({type(error).__name__})") from None

    found = retry(look_up, address(revision))
    if not found.commit_hash:  # such as the sign-in page of a hotel's network
        raise InputError(f"{page}: the answer is not Hugging Face's; check the network and HF_ENDPOINT")
    return download(
        address(found.commit_hash),
        folder / name,
        sha256=found.etag if SHA256.fullmatch(found.etag or "") else None,
        size=found.size,
        headers=build_hf_headers(),
        advice=advice,
    )
