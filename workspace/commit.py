"""One change to a workspace: edit, derive, validate, record and publish, or nothing at all."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import UTC, datetime

from pyoxigraph import Literal, NamedNode

from ..embeddings.vectors import Progress, encoder_identity
from ..loaders import ontology
from ..loaders.report import FileReport
from ..store.draft import Draft
from ..store.generations import Generations
from ..store.terms import PREFIXES, ct, describe, graph_iri, mint
from ..store.validation import require_conformance
from .derive.pipeline import Changes, derive
from .reader import Reader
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
) -> str | None:
    """Returns the name of the new generation, or None if nothing changed."""
    with generations.writing(), generations.draft() as draft:
        before = Settings.read(draft)
        settings = adjust(before)
        sources = ontology.built_in(settings.backbone)
        parts = [METHOD_VERSION, encoder_identity(settings.encoder), *map(ontology.fingerprint, sources.values())]
        settings = replace(settings, basis=hashlib.sha256(" ".join(parts).encode()).hexdigest()[:16])
        draft.replace("settings", settings.triples())
        if everything := everything or settings.basis != before.basis:
            for graph, paths in sources.items():
                draft.replace(graph, ontology.read_ontology(paths))
        changes = edit(draft)
        changes.everything |= everything
        changes.postings |= settings.followed != before.followed
        reader = Reader(draft, generations.root, progress)
        derive(reader, draft, changes)
        if not draft.touched:
            return None
        _record(draft, reader, summary(), files)
        require_conformance(draft, progress)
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
            rowsMerged=file.merged,
            rowsRefused=len(file.refusals),
        )
    draft.change("provenance", [], lines)
