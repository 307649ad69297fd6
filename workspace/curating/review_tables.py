"""The review queue, and the agreement and correction tables of the O4CM paper's section 5.3."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from ...curation.induction import TASKS
from ...curation.proposals import Item
from ...curation.review import Review, Verdict, place
from ...curation.voting import Ballot
from ..answer import Answer
from ..reader import Reader
from .reviewing import current_review

OUTCOMES = ("confirmed", "corrected", "assigned", "disputed", "open")


def progress_note(review: Review) -> str:
    verdicts = {item: review.verdict(item) for item in review.run.items.values()}
    pending = [item for item, verdict in verdicts.items() if verdict.pending]
    disputed = sum(verdict is Verdict.DISPUTED for verdict in verdicts.values())
    escalated = sum(bool(item.tally.escalation) for item in pending)
    return f"{len(pending)} of {len(verdicts)} items await review ({escalated} escalated, {disputed} disputed)."


def vote_words(review: Review, item: Item) -> list[tuple[str, str]]:
    """Each model, and what it said."""
    words = []
    for vote in item.votes:
        if vote.ballot is not Ballot.VALID:
            said = f"{vote.ballot.name.lower()} ({vote.text or 'empty'})"
        elif item.pool:
            said = review.worded(vote.choice).name
        elif vote.choice:
            said = vote.text
        else:
            said = f"nothing like it (nearest: {vote.text})" if vote.text else "did not name it"
        words.append((vote.model, said))
    return words


def votes_and_decisions(review: Review, item: Item) -> tuple[str, str]:
    return (
        "; ".join(f"{model}: {said}" for model, said in vote_words(review, item)),
        "; ".join(f"{each.reviewer}: {each.new}" for each in review.ruling(item).standing),
    )


def queue(review: Review, items: Iterable[Item]) -> Answer:
    rows = (
        (
            item.code,
            TASKS[item.question].label,
            review.worded(item.subject).name,
            review.worded(item.proposed).name if item.proposed and item.pool else "",
            item.tally.consensus,
            item.tally.tier.label,
            item.tally.escalation,
            review.verdict(item).lower(),
            review.worded(item.subject).definition,
            *votes_and_decisions(review, item),
        )
        for item in items
    )
    columns = "item task subject proposal agreement tier escalated status definition votes decisions"
    return Answer(columns, rows, [progress_note(review)])


def agreement(reader: Reader) -> Answer:
    """Tables 12 and 13 in one."""
    review, rows = current_review(reader), reader.view.select("review_agreement")
    totals = Counter[str]()
    for row in rows:
        totals[row.task] += int(row.items)
    table = (
        (
            row.task,
            row.tier,
            f"{row.agreeing}/{row.models}" if int(row.models) else "",
            int(row.items),
            100 * int(row.items) / totals[row.task],
            *(int(getattr(row, outcome)) for outcome in OUTCOMES),
        )
        for row in rows
    )
    return Answer(f"task tier consensus items percent {' '.join(OUTCOMES)}", table, [progress_note(review)])


def by_model(review: Review) -> Answer:
    """For the two classifications: how often each model answered in form, and made the choice that reviewers did."""
    counts: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for item in review.run.items.values():
        decided = review.parent(item.subject, item.pool)
        for vote in item.votes if item.pool else ():
            own = counts[vote.model, TASKS[item.question].label]
            own.update(
                [vote.ballot, *["reviewed"] * bool(decided), *["right"] * bool(decided and decided == vote.choice)]
            )
    rows = ((*key, *(own[name] for name in (*Ballot, "reviewed", "right"))) for key, own in sorted(counts.items()))
    return Answer("model task valid malformed failed reviewed as_reviewed", rows)


def corrections(review: Review, everything: bool = False) -> Answer:
    """The whole record of each item that was not simply confirmed."""
    rows = []
    for item in sorted(review.run.items.values(), key=place):
        history, verdict = review.ruling(item).history, review.verdict(item)
        if everything or verdict is not Verdict.CONFIRMED or len({each.finding for each in history}) > 1:
            about = (item.code, review.worded(item.subject).name, item.tally.consensus, item.tally.tier.label)
            rows += [
                (*about, each.old, each.new, each.reviewer, each.time, each.justification, verdict.lower())
                for each in history
            ]
    return Answer("item subject agreement tier old new reviewer time justification status", rows)
