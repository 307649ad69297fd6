"""Short names for texts, for use in IRIs and file names."""

import hashlib


def short_hash(*texts: str) -> str:
    return hashlib.sha256("\0".join(texts).encode(errors="replace")).hexdigest()[:20]
