"""What loading would add, change and remove among students and their attempts."""

from collections import defaultdict
from dataclasses import replace as with_fields

from ..errors import InputError
from ..loaders.academic_terms import term_key
from ..loaders.courses import institution_iri, same_topic
from ..loaders.transcripts import Attempt, Transcript, Transcripts
from ..store.terms import Iri
from ..store.view import View
from .merging import Revision, Tally, difference, stored_digests
from .sources import stored_transcripts


def revise_transcripts(view: View, files: list[Transcripts], replace: bool, tally: Tally) -> Revision[Transcript]:
    if not files:
        return Revision()
    incoming: dict[Iri, Transcript] = {}
    for student, transcript in (item for file in files for item in file.students.items()):
        incoming[student] = _merged(incoming[student], transcript) if student in incoming else transcript
    digests = stored_digests(view, "transcripts")
    differing = [student for student, transcript in incoming.items() if digests.get(student) != transcript.digest()]
    afresh = {institution_iri(name) for file in files for name in file.institutions} if replace else set()
    everyone = view.select("internal/students") if replace else []
    dropped = [Iri(row.student) for row in everyone if row.institution in afresh and row.student not in incoming]
    revision = Revision(stored_transcripts(view, [student for student in differing if student in digests] + dropped))
    for student in differing:
        old = revision.old.get(student)
        new = _merged(old, incoming[student]) if old and not replace else incoming[student]
        if old and new.digest() == digests[student]:
            del revision.old[student]
        else:
            revision.new[student] = new
    _tally(revision, incoming, tally)
    return revision


def _merged(stored: Transcript, incoming: Transcript) -> Transcript:
    """An incoming attempt replaces those of the same course, term and topic, and inherits what it does not state."""
    by_course: dict[Iri, list[Attempt]] = defaultdict(list)
    for attempt in stored.attempts:
        by_course[attempt.listing.course].append(attempt)
    replaced, attempts = set(), []
    for attempt in incoming.attempts:
        earlier = [other for other in by_course[attempt.listing.course] if _same_attempt(attempt, other)]
        exact = [other for other in earlier if (other.grade, other.credits) == (attempt.grade, attempt.credits)]
        if (
            len({(term_key(other.term), other.listing.title) for other in earlier}) > 1
            or len({o.credits for o in earlier}) > 1
        ):
            earlier = exact or _one_of(earlier, attempt, incoming)
        replaced.update(earlier)
        attempts.append(_inheriting(attempt, earlier[0]) if earlier else attempt)
    kept = [attempt for attempt in stored.attempts if attempt not in replaced]
    return with_fields(stored, programme=incoming.programme or stored.programme, attempts=kept + attempts)


def _same_attempt(new: Attempt, old: Attempt) -> bool:
    same_term = not new.term or not old.term or term_key(new.term) == term_key(old.term)
    return same_term and same_topic(new.listing.title, old.listing.title)


def _one_of(candidates: list[Attempt], attempt: Attempt, transcript: Transcript) -> list[Attempt]:
    for same in (
        lambda other: term_key(other.term) == term_key(attempt.term),
        lambda other: other.listing.title == attempt.listing.title,
        lambda other: other.credits == attempt.credits,
    ):
        candidates = [other for other in candidates if same(other)] or candidates
    if len({(other.term, other.listing, other.credits) for other in candidates}) > 1:
        raise InputError(
            f"{transcript.identifier} has {len(candidates)} attempts at {attempt.listing.code}, and the new row does not "
            "say which it corrects. Nothing was loaded.\nGive the row its term, title and credits, or use --replace."
        )
    return candidates


def _inheriting(new: Attempt, old: Attempt) -> Attempt:
    listing = new.listing._replace(
        title=new.listing.title or old.listing.title, subject=new.listing.subject or old.listing.subject
    )
    return Attempt(listing, new.term or old.term, new.grade, old.credits if new.credits is None else new.credits)


def _fields(attempt: Attempt) -> dict[str, object]:
    listing = attempt.listing
    return {
        "grade": attempt.grade.label,
        "points": attempt.grade.points,
        "credits": attempt.credits,
        "term": attempt.term,
        "code": listing.code,
        "title": listing.title,
        "subject": listing.subject,
    }


def _tally(revision: Revision[Transcript], incoming: dict[Iri, Transcript], tally: Tally) -> None:
    written = 0
    for student, transcript in (revision.old | revision.new).items():
        old, new = revision.old.get(student), revision.new.get(student)
        if not old or not new:
            tally.count("students", "added" if new else "removed", transcript.identifier)
        elif old.programme != new.programme:
            change = difference({"programme": old.programme}, {"programme": new.programme})
            tally.count("students", "changed", transcript.identifier, change)
        before, after = (side.named_attempts() if side else {} for side in (old, new))
        attempts = Revision(
            {iri: attempt for iri, attempt in before.items() if after.get(iri) != attempt},
            {iri: attempt for iri, attempt in after.items() if before.get(iri) != attempt},
        )
        name = transcript.identifier
        attempts.tally("attempts", lambda a, name=name: f"{name} {a.listing.code} {a.term}".strip(), _fields, tally)
        written += len(attempts.new)
    counts = tally.counts
    counts["students", "unchanged"] = len(incoming) - counts["students", "added"] - counts["students", "changed"]
    counts["attempts", "unchanged"] = max(
        0, sum(len(transcript.attempts) for transcript in incoming.values()) - written
    )
