"""Takes in ontology files each time that they, or what they import, are saved."""

import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from importlib import import_module
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from ...errors import CompetraceError, WorkspaceError
from ...loaders.owl.imports import CATALOGUE
from ...store.terms import Iri
from ..folder import Folder
from ..linking import find_links
from ..reader import Reader
from .effect import Effect
from .loading import OntologyLoad

POLL_SECONDS = 0.05
STILL_SECONDS = 0.25
RETRY_SECONDS = 5
SUFFIXES = (".owl", ".ttl", ".rdf", ".owx", ".ofn", ".xml")
Stamps = dict[Path, tuple[int, int, int] | None]


class Save(NamedTuple):
    """With neither an effect nor a problem, the save is still being taken in."""

    effect: Effect | None = None
    problem: str = ""


def saves(workspace: Folder, paths: Sequence[Path]) -> Iterator[Save]:
    """Endless. The files as they are at the start count as the first save, unless the ontology was edited since."""
    own = [*paths, *(path.with_name(CATALOGUE) for path in paths)]
    watched, seen, at_start = own, None, _stamps(own)
    while True:
        seen = _after_a_change(watched, seen)
        yield Save()
        try:
            load = OntologyLoad(paths, workspace)
            watched = [*own, *(file.path for file in load.read)]
            seen = {path: seen.get(path, stamp) for path, stamp in _stamps(watched).items()}
            if at_start == _stamps(own):
                load.require_no_later_edit()
            yield Save(load.apply())
            if at_start == _stamps(own):
                _warm_up(workspace.reader())
        except WorkspaceError as error:
            yield Save(problem=str(error))
            seen = None
            time.sleep(RETRY_SECONDS)
        except CompetraceError as error:
            if seen == _stamps(watched):
                watched = [*watched, *_beside(paths)]
                seen = _stamps(watched) | seen
                yield Save(problem=str(error))


def _warm_up(reader: Reader) -> None:
    """Load the libraries and index the course texts now, and not at the first save."""
    for library in ("onnxruntime", "shifty"):
        import_module(library)
    list(find_links(reader, set(map(Iri, islice(reader.glossary.entries, 1))), list(reader.all_courses().values())))


def _beside(paths: Iterable[Path]) -> Iterator[Path]:
    """A refused file may be mended in an import that could not be read."""
    for path in paths:
        with suppress(OSError):
            yield from (other for other in path.parent.iterdir() if other.suffix in SUFFIXES)


def _stamps(paths: Iterable[Path]) -> Stamps:
    stamps: Stamps = dict.fromkeys(paths)
    for path in stamps:
        with suppress(OSError):
            status = path.stat()
            stamps[path] = (status.st_mtime_ns, status.st_size, status.st_ino)
    return stamps


def _after_a_change(paths: Sequence[Path], seen: Stamps | None) -> Stamps:
    """Protégé copies a temporary file over the target, so this waits until the files have been still for a moment."""
    while (stamps := _stamps(paths)) == seen:
        time.sleep(POLL_SECONDS)
    while True:
        time.sleep(STILL_SECONDS)
        before, stamps = stamps, _stamps(paths)
        if stamps == before:
            return stamps
