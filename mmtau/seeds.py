"""Seeds and fingerprints that are the same in every process and on every machine."""

import hashlib
import json


def fingerprint(*parts: object) -> str:
    """Returns the SHA-256 digest, in hex, of JSON-serialisable values."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()


def derive_seed(*parts: object) -> int:
    """A seed that depends only on `parts`. It has 31 bits, the most that every provider accepts."""
    return int(fingerprint(*parts)[:8], 16) >> 1
