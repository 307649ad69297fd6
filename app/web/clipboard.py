"""Pasted ads, which live in this server's memory alone, and the worker process that keeps one."""

import json
import secrets
import subprocess
import sys
from collections import OrderedDict
from collections.abc import Callable
from functools import lru_cache, partial
from pathlib import Path

from flask import current_app

from ...errors import CompetraceError, NotFoundError, WorkspaceError
from ...loaders.postings import Corrections, Posting
from ...store.terms import mint
from ...workspace.ads.pasted import PastedAd
from ...workspace.api import Workspace
from ...workspace.reader import Reader

KEPT_ADS = 500
READY_ADS = 16
WORKER = "import sys; from competrace.app.web.clipboard import keep_from_stdin; keep_from_stdin(sys.argv[1])"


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


def keep(workspace: Path, posting: Posting) -> None:
    command = [sys.executable, "-P", "-X", "utf8", "-c", WORKER, str(workspace)]
    document = json.dumps(posting, default=sorted)
    ended = subprocess.run(command, input=document, stdout=subprocess.PIPE, encoding="utf-8", check=False)
    if ended.returncode:
        raise WorkspaceError(ended.stdout.strip() or "The work stopped before it ended, and the ad was not kept.")


def keep_from_stdin(workspace: str) -> None:
    identifier, title, job_types, skills, text, corrections = json.load(sys.stdin)
    posting = Posting(
        identifier, title, frozenset(job_types), frozenset(skills), text, Corrections(*map(frozenset, corrections))
    )
    try:
        Workspace(workspace).ads.store(posting)
    except CompetraceError as error:
        print(error)
        sys.exit(1)
