"""Stores competency statements beside their originals, and removes them."""

from collections.abc import Collection, Sequence
from itertools import islice

from ...curation.augmentation import KINDS, read_statement, statement_iri, statement_triples
from ...curation.ensemble import Ensemble
from ...curation.journal import Journal
from ...curation.models import Model
from ...curation.prompting import Prompts
from ...errors import InputError
from ...store.draft import Draft
from ...store.terms import Iri, local_name, subject_of
from ..answer import Answer
from ..derive.pipeline import Changes
from ..folder import Folder
from ..reader import Reader
from .originals import FINDERS
from .statements import Statement, is_current, stored_statements


def _journal(workspace: Folder) -> Journal:
    return Journal(workspace.folder / "journal" / "augmentation")


def _check(kind: str | None) -> None:
    if kind is not None and kind not in KINDS:
        raise InputError(f"What can be augmented is: {', '.join(KINDS)}.")


def _all(reader: Reader) -> list[Statement]:
    return [statement for own in reader.once(stored_statements).values() for statement in own]


def _rewrite(workspace: Folder, draft: Draft, gone: Collection[Iri], lines: list[str], scored: bool) -> Changes:
    """Prompts and answers go with the last statement that rests on them."""
    stored = _all(Reader(draft, workspace.folder))
    kept = {iri for each in stored if each.iri not in gone for iri in (each.iri, each.prompt, each.answer)}
    changed = draft.replace(
        "statements", [*(line for line in draft.lines("statements") if subject_of(line) in kept), *lines]
    )
    rescore = bool(changed) and (scored or any(each.scored for each in stored if each.iri in gone))
    return Changes(everything=rescore)


def augment(
    workspace: Folder,
    kind: str,
    names: Sequence[str],
    models: Sequence[Model],
    prompts: Prompts,
    limit: int | None,
    scored: bool,
) -> Answer:
    _check(kind)
    reader = workspace.reader()
    ensemble = Ensemble(models, _journal(workspace), workspace.progress)
    originals = list(islice(FINDERS[kind](reader, names), limit))
    if not originals:
        source = "a catalogue with `load --courses`: transcripts are never sent" if kind == "courses" else "postings"
        raise InputError(f"There are no {kind} to augment. Load {source}.")
    answered = ensemble.ask(f"Augmenting {kind}", [original.prompt(kind, prompts) for original in originals])
    usable = [
        (original, exchange)
        for original, exchanges in zip(originals, answered)
        for exchange in exchanges
        if read_statement(exchange)
    ]
    written = {statement_iri(original.iri, exchange.model): (original, exchange) for original, exchange in usable}
    counting = {each.iri for each in _all(reader) if each.scored and is_current(reader, each)}
    replaced = written.keys() - (() if scored else counting)
    lines = [line for iri in replaced for line in statement_triples(kind, *written[iri], scored)]
    workspace.commit(
        lambda: f"augment: {len(replaced):,} statements of {kind}, by {', '.join(ensemble.names)}",
        edit=lambda draft: _rewrite(workspace, draft, replaced, lines, scored),
    )
    unusable = sum(not exchange.reply.failure for exchanges in answered for exchange in exchanges) - len(usable)
    answer = statements(workspace.reader(), kind, written)
    answer.notes += ensemble.notes()
    if unusable:
        answer.notes.append(f"Answers left out as empty, overlong or a refusal: {unusable:,}.")
    if not scored:
        answer.notes.append("No score has changed. The same command with --score has paths read the statements too.")
    answer.failed = not usable
    return answer


def remove(workspace: Folder, kind: str | None, names: Sequence[str], models: Collection[str]) -> int:
    """From the journal too, so that asking again gives a new answer."""
    _check(kind)
    if names and not kind:
        raise InputError(f"Say what kind these names are of: {', '.join(KINDS)}. Nothing was removed.")
    reader = workspace.reader()
    subjects = {original.iri for original in FINDERS[kind](reader, names)} if kind and names else None
    chosen = [
        each
        for each in _all(reader)
        if kind in (None, each.kind)
        and (subjects is None or each.subject in subjects)
        and (not models or each.model in models)
    ]
    workspace.commit(
        lambda: f"augment: {len(chosen):,} statements removed",
        edit=lambda draft: _rewrite(workspace, draft, {each.iri for each in chosen}, [], False),
    )
    for each in chosen:
        _journal(workspace).forget_answer(each.model, local_name(each.prompt))
    return len(chosen)


def statements(reader: Reader, kind: str | None = None, only: Collection[Iri] | None = None) -> Answer:
    _check(kind)
    rows = sorted(
        (each.kind, each.label, each.text, each.model, each.scored, not is_current(reader, each))
        for each in _all(reader)
        if kind in (None, each.kind) and (only is None or each.iri in only)
    )
    return Answer("kind about statement model scored outdated", rows, ["Statements are model-written, and unreviewed."])
