"""The O4CM paper's three tasks: skill groups, each domain's group, and each group's category."""

from collections.abc import Sequence
from typing import NamedTuple

from ..errors import InputError
from .ensemble import Ensemble
from .forced_choice import ForcedChoice, definitions, token
from .grouping import FEWEST_GROUPS, GROUP, MOST_GROUPS, Encode, agreed_groups, groups_schema
from .prompting import Prompts
from .proposals import Candidate
from .review import Review
from .texts import short_hash

PURPOSE = "induction"
DOMAIN, CATEGORY = "domain", "category"
DOMAINS_PER_GROUP = 3


class Task(NamedTuple):
    letter: str
    question: str
    label: str
    pool: str = ""
    relation: str = ""
    prompt: str = ""


GROUP_PROPOSAL = Task("G", "GroupProposal", "group proposal")
DOMAIN_TO_GROUP = Task("D", "DomainToGroup", "domain to group", GROUP, "belongs_to_skill", "domain_to_group")
GROUP_TO_CATEGORY = Task("C", "GroupToCategory", "group to category", CATEGORY, "belongs_to_job", "group_to_category")
TASKS = {task.question: task for task in (GROUP_PROPOSAL, DOMAIN_TO_GROUP, GROUP_TO_CATEGORY)}


class Seeds(NamedTuple):
    """With `groups`, the first task is skipped."""

    domains: Sequence[Candidate]
    categories: Sequence[Candidate]
    groups: Sequence[Candidate] = ()
    group_count: int | None = None

    def digest(self, models: Sequence[str]) -> str:
        given = sorted(repr(each[:4]) for each in (*self.domains, *self.categories, *self.groups))
        return short_hash(*given, str(self.group_count), *sorted(models))

    def groups_wanted(self) -> int:
        count = self.group_count or min(max(round(len(self.domains) / DOMAINS_PER_GROUP), FEWEST_GROUPS), MOST_GROUPS)
        if not FEWEST_GROUPS <= count <= MOST_GROUPS:
            raise InputError(f"The number of groups is from {FEWEST_GROUPS} to {MOST_GROUPS}.")
        return count


def induce(review: Review, seeds: Seeds, ensemble: Ensemble, prompts: Prompts, encode: Encode) -> None:
    """Fills the review's run. What reviewers have decided is never asked again, and shapes what is."""
    run = review.run
    if not review.begun:
        run.candidates.clear()
        run.items.clear()
        for candidate in (*seeds.domains, *seeds.categories, *seeds.groups):
            run.admit(candidate)
        if not seeds.groups:
            _propose_groups(review, seeds.groups_wanted(), ensemble, prompts, encode)
    _classify(review, DOMAIN_TO_GROUP, review.choices(DOMAIN), ensemble, prompts)
    _classify(review, GROUP_TO_CATEGORY, review.choices(GROUP), ensemble, prompts)


def _propose_groups(review: Review, count: int, ensemble: Ensemble, prompts: Prompts, encode: Encode) -> None:
    run = review.run
    prompt = prompts.fill("skill_groups", groups_schema(count), count=count, domains=definitions(run.pool(DOMAIN)))
    (exchanges,) = ensemble.ask("Asking: skill groups", [prompt])
    for group, votes in agreed_groups(exchanges, encode, run.admit).items():
        run.put(GROUP_PROPOSAL.letter, GROUP_PROPOSAL.question, group, "", votes)


def _classify(review: Review, task: Task, subjects: list[Candidate], ensemble: Ensemble, prompts: Prompts) -> None:
    run, choices = review.run, review.choices(task.pool)
    undecided = [
        subject
        for subject in subjects
        if not (review.parent(subject.iri, task.pool) or review.ruling(run.item_on(subject.iri, task.pool)).disputed)
    ]
    questions = [ForcedChoice(subject, task.relation, choices) for subject in undecided if len(choices) > 1]
    filled = [
        prompts.fill(
            task.prompt,
            question.schema,
            name=token(question.subject),
            definition=question.subject.definition,
            members=definitions(review.members(question.subject)) or "(none so far)",
            choices=definitions(choices),
        )
        for question in questions
    ]
    answered = zip(questions, ensemble.ask(f"Asking: {task.label}", filled))
    votes = {question.subject.iri: tuple(map(question.vote, exchanges)) for question, exchanges in answered}
    for subject in undecided:
        run.put(task.letter, task.question, subject.iri, task.pool, votes.get(subject.iri, ()))
