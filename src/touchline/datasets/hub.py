"""Files of Hugging Face datasets.

huggingface_hub finds the file, its checksum and the user's token. The bytes come through our own
`download`, because the library starts a file again once its process has been stopped.
"""

import re
from collections.abc import Callable
from http import HTTPStatus
from pathlib import Path
from typing import NamedTuple

from huggingface_hub import HfApi, constants, get_hf_file_metadata, hf_hub_url
from huggingface_hub.errors import HfHubHTTPError, OfflineModeIsEnabled
from huggingface_hub.utils import build_hf_headers, httpx

from touchline.core.download import PASSING_STATUSES, Interrupted, Result, download, retry
from touchline.core.errors import InputError

SHA256 = re.compile("[0-9a-f]{64}")  # the ETag of a large file; a small one has its git hash
REVISIONS = {  # Any other dataset is taken from its main branch.
    "SoccerNet/SN-Labels": "8e01649fe968da9f541c91019b65b3028b2425fc",
    "SoccerNet/SN-MVFouls-2024": "fdd521d146977bc58382eac754489469b147df19",
    "SoccerNet/SN-Tracking-2023": "3777f456d908570e10b19e7354744640e77c351e",
}


class Absent(InputError):
    """The dataset and its revision are there, but the file is not."""


class Located(NamedTuple):
    url: str
    sha256: str | None
    size: int
    advice: str  # if the server refuses


def hub_file(
    repository: str, name: str, folder: Path, *, revision: str | None = None, endpoint: str | None = None
) -> Path:
    """Fetch the file `name` of a dataset to `folder / name`, unless it is there already."""
    url, sha256, size, advice = locate(repository, name, revision, endpoint)
    return download(
        url, folder / name, sha256=sha256, size=size or None, headers=build_hf_headers(), advice=advice
    )


def locate(repository: str, name: str, revision: str | None = None, endpoint: str | None = None) -> Located:
    def address(revision: str) -> str:
        return hf_hub_url(repository, name, repo_type="dataset", revision=revision, endpoint=endpoint)

    wanted, page = revision or REVISIONS.get(repository, "main"), _page(repository, endpoint)
    found = _ask(
        lambda: get_hf_file_metadata(address(wanted), endpoint=endpoint),
        repository,
        f"{name} at {wanted}",
        page,
    )
    if not found.commit_hash:  # such as the sign-in page of a hotel's network
        raise InputError(f"{page}: the answer is not Hugging Face's; check the network and HF_ENDPOINT")
    sha256 = found.etag if SHA256.fullmatch(found.etag or "") else None
    return Located(address(found.commit_hash), sha256, found.size or 0, _advice(page))


def hub_listing(repository: str, endpoint: str | None = None) -> list[str]:
    revision = REVISIONS.get(repository, "main")
    return _ask(
        lambda: HfApi(endpoint).list_repo_files(repository, repo_type="dataset", revision=revision),
        repository,
        f"list of files at {revision}",
        _page(repository, endpoint),
    )


def _page(repository: str, endpoint: str | None) -> str:
    return f"{endpoint or constants.ENDPOINT}/datasets/{repository}"


def _advice(page: str) -> str:
    return f"ask for access at {page}, then put a read token of that account in HF_TOKEN"


def _ask(question: Callable[[], Result], repository: str, what: str, page: str) -> Result:
    def attempt() -> Result:
        try:
            return question()
        except HfHubHTTPError as error:
            status, headers = error.response.status_code, error.response.headers
            if status in PASSING_STATUSES:
                raise Interrupted(f"the server answered {status}", status, headers) from None
            if status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
                raise InputError(f"{repository}: no access to {what} ({status}); {_advice(page)}") from None
            kind = Absent if headers.get("X-Error-Code") == "EntryNotFound" else InputError
            raise kind(f"{repository}: has no {what} ({status}); see {page}") from None
        except OfflineModeIsEnabled:
            raise InputError(f"{repository}: cannot fetch {what} while HF_HUB_OFFLINE is set") from None
        except (httpx.LocalProtocolError, UnicodeError):
            raise InputError(
                f"{repository}: the token has characters that no token has; {_advice(page)}"
            ) from None
        except httpx.TransportError as error:
            raise Interrupted(f"the connection failed ({type(error).__name__})") from None

    return retry(attempt, page)
