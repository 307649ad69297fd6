"""Answers on disk from the moment that they arrive, so that none is paid for twice."""

import json
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from ..errors import WorkspaceError
from ..store.whole_files import replacing
from .client import Reply
from .models import Model
from .prompting import Prompt
from .texts import short_hash


class Journal:
    """A file per answer, in a folder per model."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def recall(self, model: Model, prompt: Prompt) -> tuple[Reply, str] | None:
        """The reply and its time. One that ran out of tokens is asked again once more are allowed."""
        try:
            entry = json.loads(self._file(model, prompt).read_bytes())
            reply = Reply(**entry["reply"])
            return None if reply.cut_off and model.max_tokens > entry["max_tokens"] else (reply, entry["time"])
        except (OSError, ValueError, KeyError, TypeError):
            return None

    def keep(self, model: Model, prompt: Prompt, reply: Reply, time: str) -> None:
        entry = {"reply": reply._asdict(), "time": time, "max_tokens": model.max_tokens}
        _write(self._file(model, prompt), json.dumps(entry))

    @contextmanager
    def afresh(self, names: Iterable[str]) -> Iterator[None]:
        """Forgets these models' answers, unless they were paid for by a fresh start that did not finish."""
        marks = [self._folder / short_hash(name) / "unfinished" for name in names]
        for mark in (mark for mark in marks if not mark.exists()):
            shutil.rmtree(mark.parent, ignore_errors=True)
            _write(mark, "")
        yield
        for mark in marks:
            mark.unlink(missing_ok=True)

    def forget_answer(self, name: str, prompt_digest: str) -> None:
        for file in (self._folder / short_hash(name)).glob(f"{prompt_digest}-*"):
            file.unlink(missing_ok=True)

    def _file(self, model: Model, prompt: Prompt) -> Path:
        settings = short_hash(repr(float(model.temperature)), repr(model.schema))[:6]
        return self._folder / short_hash(model.name) / f"{prompt.digest}-{settings}.json"


def _write(file: Path, text: str) -> None:
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        with replacing(file, synced=False) as kept:
            kept.write(text.encode())
    except OSError as error:
        raise WorkspaceError(f"Answers cannot be kept, so no more are asked for: {error}.") from error
