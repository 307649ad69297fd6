"""Text from a model or a person, made fit to store and show, and its short name for IRIs and files."""

import hashlib

from ..loaders.sheets import clean


def one_line(text: str) -> str:
    return " ".join(clean(text).split())


def short_hash(*texts: str) -> str:
    return hashlib.sha256("\0".join(texts).encode(errors="replace")).hexdigest()[:20]
