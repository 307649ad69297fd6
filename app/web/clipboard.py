"""Pasted ads, which live in this server's memory alone."""

import secrets
from collections import OrderedDict
from collections.abc import Callable
from functools import lru_cache, partial

from flask import current_app

from ...errors import NotFoundError
from ...loaders.postings import Posting
from ...store.terms import mint
from ...workspace.ads.pasted import PastedAd
from ...workspace.reader import Reader

KEPT_ADS = 500
READY_ADS = 16


def _held() -> OrderedDict[str, Posting]:
    return current_app.extensions.setdefault("pasted_ads", OrderedDict())


def hold(posting: Posting) -> str:
    """Returns a name that cannot be guessed. Each correction gets its own, so Back undoes it."""
    held, name = _held(), secrets.token_hex(12)
    held[name] = posting
    while len(held) > KEPT_ADS:
        held.popitem(last=False)
    return name


def pasted_ad(reader: Reader, name: str) -> PastedAd:
    if (posting := _held().get(name)) is None:
        raise NotFoundError("This ad was not kept, and the server no longer has it. Paste it again.")
    return reader.once(_ready_ads)(posting, mint("target", f"pasted {name}"))


def _ready_ads(reader: Reader) -> Callable[..., PastedAd]:
    return lru_cache(READY_ADS)(partial(PastedAd, reader))
