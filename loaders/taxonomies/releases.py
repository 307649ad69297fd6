"""Reads what `load` is given for each taxonomy into parts."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from ...errors import InputError
from .archives import Archive, archives_at
from .crosswalks import read_crosswalks
from .esco import read_esco
from .occo import read_occo
from .onet import read_onet
from .parts import Part
from .rome import read_rome
from .schemes import CROSSWALK

EXPECTED = {
    "onet": "O*NET's text or Excel archive, with Occupation Data",
    "esco": "an ESCO CSV archive, with files such as occupations_en.csv",
    "rome": "ROME's CSV archive, with files such as unix_referentiel_code_rome_v461_utf8.csv, or its JSON tree",
    "occo": "occo.owl, or an archive of OccO's source files",
    CROSSWALK: "one of ESCO's crosswalks, as CSV",
}
READERS: dict[str, Callable[[Archive], Iterable[Part]]] = {
    "onet": read_onet,
    "esco": read_esco,
    "rome": read_rome,
    CROSSWALK: read_crosswalks,
}


def read_release(kind: str, path: Path) -> list[Part]:
    archives = archives_at(path)
    if kind == "occo":
        parts = [part for together in _ontologies(archives) for part in read_occo(together)]
    else:
        parts = [part for archive in archives for part in READERS[kind](archive)]
    if not parts:
        raise InputError(f"{path} holds nothing that --{kind} reads. Nothing was loaded.\nName {EXPECTED[kind]}.")
    unread = [member.name for archive in archives for member in archive.members if not member.was_read]
    if unread:
        parts[0].notes.append(f"Not read in {path.name}: {', '.join(sorted(unread))}.")
    return parts


def _ontologies(archives: Sequence[Archive]) -> list[list[Archive]]:
    """Each archive is a release, and so are the loose files together."""
    zipped = [archive for archive in archives if archive.name.lower().endswith(".zip")]
    return [*([archive] for archive in zipped), [archive for archive in archives if archive not in zipped]]
