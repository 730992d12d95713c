"""Downloads τ²-bench's data at a pinned commit, and checks each file against its git hash."""

import hashlib
import os
import sys
from pathlib import Path

from filelock import FileLock

from mmtau.errors import InputError, OutageError
from mmtau.inputs.paths import cache_folder
from mmtau.redaction import redact

COMMIT = "a2c024725189473d2d7cea3a5cfdbcc67478e41f"
URL_VARIABLE = "MMTAU_TAU2_URL"
_URL = f"https://raw.githubusercontent.com/sierra-research/tau2-bench/{COMMIT}/data/tau2/domains"
_LARGEST_FILE = 64 * 1024 * 1024  # Bytes. A download stops here, and then fails its hash check.

# The git blob hash of every file that mmtau needs, by its path in the `domains` folder.
BLOBS = {
    "airline/db.json": "c6a1e817aa9102c5822e83affb3595acbc312701",
    "airline/policy.md": "8098be7db3f47de943fad39d1e057ede6cc6cd04",
    "airline/split_tasks.json": "c83cce155671e66a6bf07450fd2845fe0eb1f229",
    "airline/tasks.json": "ea4ff5e3f5e3d97ca391846a6e8dd9eb3437dc80",
    "retail/db.json": "4d67b03b2d39ade5a7ab6facb2edd7ab3e013d48",
    "retail/policy.md": "d127e6b074654926f337d0d98b0e669ebe90d19e",
    "retail/split_tasks.json": "8b20704a17aa1940b1e58668f89dcef2ddaeeea3",
    "retail/tasks.json": "e95a9f898b2d1f6568ea8faec78edc3767ce747d",
    "telecom/db.toml": "6c8a639d85896a049a5daf87332107a840a55aac",
    "telecom/main_policy.md": "c55f5bd10c49a3d0b48f6e83a3168e6242fb2be7",
    "telecom/main_policy_solo.md": "2da88ab26054dbd574e48353e54b4296f0e554dd",
    "telecom/split_tasks.json": "a5b01687eaaa5c669f792bff33c0d6ec13be36fd",
    "telecom/tasks.json": "6f41a5e3489e187fa247d729706509d8250a31c1",
    "telecom/tech_support_manual.md": "b64a9f1433bfb62bdaf9e5c1d90c10e833b26c17",
    "telecom/tech_support_workflow.md": "36104c70ea1caf5adfbbc8b26b61e29a1da72a7c",
    "telecom/tech_support_workflow_solo.md": "768d8f446ee7bd9d301f614a03d9a403810c2ecc",
    "telecom/user_db.toml": "1def9a98eabf1d4a5fc95a67387ec294f56196d8",
}


def downloaded_folder(domain_folder: str) -> Path:
    """Downloads one domain's missing files, and returns the cached `domains` folder."""
    root = cache_folder() / "tau2" / COMMIT
    try:
        (root / domain_folder).mkdir(parents=True, exist_ok=True)
        with FileLock(root / f"{domain_folder}.lock"):
            for name, blob in BLOBS.items():
                path = root / name
                if path.parent.name == domain_folder and not _is_intact(path, blob):
                    # If this write is interrupted, the next run sees a wrong hash and repeats it.
                    path.write_bytes(_fetch(name, blob))
    except OSError as error:
        raise InputError(f"{root}: can't keep τ²-bench's data there ({error.strerror})") from error
    return root


def blob_hash(content: bytes) -> str:
    """The hash that git gives a file with this content, as `git hash-object` prints it."""
    return hashlib.sha1(b"blob %d\0%b" % (len(content), content)).hexdigest()


def _is_intact(path: Path, blob: str) -> bool:
    return path.is_file() and blob_hash(path.read_bytes()) == blob


def _fetch(name: str, blob: str) -> bytes:
    """Downloads one file. Raises `OutageError` if that fails, or its git hash is not `blob`."""
    import httpx

    url = f"{(os.environ.get(URL_VARIABLE) or _URL).rstrip('/')}/{name}"
    advice = "try again, or give a τ²-bench checkout with --tau2-data"
    print(f"Downloading τ²-bench's {name}", file=sys.stderr)
    content = bytearray()
    try:
        with httpx.stream("GET", url, follow_redirects=True, timeout=60) as response:
            if not response.is_success:
                raise OutageError(redact(f"{url}: HTTP status {response.status_code}; {advice}"))
            for chunk in response.iter_bytes():
                content += chunk
                if len(content) > _LARGEST_FILE:
                    break
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        cause = str(error) or type(error).__name__
        raise OutageError(redact(f"{url}: {cause}; {advice}")) from error
    if blob_hash(bytes(content)) != blob:
        raise OutageError(redact(f"{url}: not the file of commit {COMMIT[:7]}; {advice}"))
    return bytes(content)
