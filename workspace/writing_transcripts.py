"""Writes what differs of students' transcripts, with the listings and grades that they share."""

from ..loaders.transcripts import Transcript, attempt_block, grade_iri, grade_triples, student_block
from ..store.blocks import block, lines_in
from ..store.draft import Draft
from ..store.terms import Iri, states_type, subject_of
from .merging import Revision

STUDENTS_PER_WRITE = 1000


def write_transcripts(draft: Draft, revision: Revision[Transcript]) -> set[Iri]:
    """Returns the courses that gained or lost a listing. Scoring the students validates what is written of them."""
    students = sorted(revision.old.keys() | revision.new.keys())
    for start in range(0, len(students), STUDENTS_PER_WRITE):
        batch = students[start : start + STUDENTS_PER_WRITE]
        old, new = _differing(revision.old, revision.new, batch), _differing(revision.new, revision.old, batch)
        draft.change_batch("transcripts", old, new)
        if old:
            gone = {subject_of(line) for line in set(old).difference(new) if states_type(line)}
            draft.change_batch("standing", draft.lines("standing", gone), [])
    draft.start_loading("transcripts")
    before, after = _shared(revision.old), _shared(revision.new)
    fresh = after.keys() - before.keys()
    fresh -= draft.records("listings", fresh).keys()
    dropped = before.keys() - after.keys()
    unused = (
        {row.node for row in draft.select("internal/unreferenced", "transcripts", node=dropped)} if dropped else set()
    )
    draft.change(
        "listings",
        (line for iri in unused for line in before[iri][1]),
        (line for iri in fresh for line in after[iri][1]),
    )
    return {course for iri in fresh | unused if (course := (after.get(iri) or before[iri])[0])}


def _differing(side: dict[Iri, Transcript], other: dict[Iri, Transcript], students: list[Iri]) -> list[str]:
    """One side's lines, without the attempts that are just the same on the other."""
    transcripts, attempts = [side[student] for student in students if student in side], []
    for transcript in transcripts:
        student = transcript.student
        same = other[student].named_attempts() if student in other else {}
        attempts += [(student, iri, own) for iri, own in transcript.named_attempts().items() if same.get(iri) != own]
    digests = block([own.student for own in transcripts], digest=[own.digest() for own in transcripts])
    return lines_in([student_block(transcripts), digests, attempt_block(attempts)])


def _shared(transcripts: dict[Iri, Transcript]) -> dict[Iri, tuple[Iri | None, list[str]]]:
    """The listings and grades that attempts point to, each with its course, if it has one, and its triples."""
    attempts = [attempt for transcript in transcripts.values() for attempt in transcript.attempts]
    listings = {
        listing.iri: (listing.course, listing.triples()) for listing in {attempt.listing for attempt in attempts}
    }
    return {
        **listings,
        **{grade_iri(grade): (None, grade_triples(grade)) for grade in {attempt.grade for attempt in attempts}},
    }
