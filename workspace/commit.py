"""One change to a workspace: edit, derive, validate, record and publish, or nothing at all."""

import hashlib
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime

from pyoxigraph import Literal, NamedNode

from ..embeddings.vectors import encoder_identity
from ..loaders import ontology
from ..loaders.report import FileReport
from ..store.draft import Draft
from ..store.generations import Generations
from ..store.progress import Progress
from ..store.terms import PREFIXES, ct, describe, graph_iri, mint
from ..store.validation import require_conformance
from .derive.pipeline import Changes, derive
from .ontology.documents import PARTS, Documents, Part
from .ontology.installing import install
from .reader import Reader
from .roster import CACHED_FROM, refresh_cache
from .settings import METHOD_VERSION, Settings


def commit(
    generations: Generations,
    progress: Progress,
    summary: Callable[[], str],
    *,
    edit: Callable[[Draft], Changes] = lambda draft: Changes(),
    adjust: Callable[[Settings], Settings] = lambda settings: settings,
    files: Sequence[FileReport] = (),
    everything: bool = False,
    rehearse: Callable[[Reader], None] | None = None,
) -> str | None:
    """Returns the name of the new generation, or None if nothing changed.

    With `rehearse`, nothing is published: that is shown the state that the change would make.
    """
    with generations.writing():
        with generations.draft(publish=rehearse is None) as draft:
            before = Settings.read(draft)
            settings = adjust(before)
            parts = [METHOD_VERSION, encoder_identity(settings.encoder), ontology.fingerprint()]
            settings = replace(settings, basis=hashlib.sha256(" ".join(parts).encode()).hexdigest()[:16])
            draft.replace("settings", settings.triples())
            switched = Changes(everything=everything or settings.basis != before.basis)
            if switched.everything:
                draft.replace("vocabulary", ontology.read_ontology(ontology.built_in()["vocabulary"]))
            stale: list[Part] = [
                part for part in PARTS if switched.everything or getattr(settings, part) != getattr(before, part)
            ]
            if stale:
                install(draft, Documents(draft), stale, switched)
            changes = edit(draft)
            changes.everything |= switched.everything
            changes.backbone |= switched.backbone
            changes.glossary |= switched.glossary
            changes.postings |= settings.followed != before.followed
            reader = Reader(draft, generations.root, progress)
            scored = derive(reader, draft, changes)
            if rehearse:
                require_conformance(draft, progress)
                return rehearse(reader)
            if not draft.touched:
                return None
            _record(draft, reader, summary(), files)
            with draft.compacting():
                require_conformance(draft, progress)
        if (changes.removed_students or len(scored) >= CACHED_FROM) and (snapshot := generations.open()):
            with closing(snapshot):
                refresh_cache(Reader(snapshot, generations.root), scored)
        return draft.generation


def _record(draft: Draft, reader: Reader, summary: str, files: Sequence[FileReport]) -> None:
    number = len(draft.select("history", "provenance")) + 1
    used = {mint("file", str(number), str(index)): file for index, file in enumerate(files, 1)}
    now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    lines = describe(
        mint("commit", str(number)),
        a=ct("Commit"),
        number=number,
        endedAtTime=Literal(now, datatype=NamedNode(PREFIXES["xsd"] + "dateTime")),
        comment=summary,
        used=used,
        generated=map(graph_iri, draft.touched),
        encoder=reader.vectors.model,
        vectorFile=reader.vectors.file.relative_to(reader.root).as_posix(),
        backboneName=reader.settings.backbone,
        methodVersion=METHOD_VERSION,
    )
    for iri, file in used.items():
        lines += describe(
            iri,
            a=ct("SourceFile"),
            fileName=file.file,
            fileKind=file.kind,
            sha256=file.sha256,
            columnUsed=[f"{field}={header}" for field, header in file.columns.items()],
            rowsLoaded=file.loaded,
            rowsLeftOut=file.left_out or None,
            rowsMerged=file.merged,
            rowsRefused=len(file.refusals),
        )
    draft.change("provenance", [], lines)
