"""A target's demands and their weights, from how many of its postings name each skill."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ..embeddings.backbone import Branch
from ..scoring.fit import demand_weights
from ..scoring.importance import requirement_mass
from ..scoring.paths import Floats
from ..store.terms import Iri, ct, mint
from .reader import Reader, Target


class SkillCount(NamedTuple):
    iri: Iri
    label: str
    postings: int
    domain: str
    pci: float
    general: bool


class Demand(NamedTuple):
    iri: Iri
    label: str
    kind: str
    weight: float
    postings: int | None
    domain: str
    general: bool = False

    @property
    def is_skill(self) -> bool:
        return self.kind == "skill"


def posting_target_iri(identifier: str) -> Iri:
    return mint("target", f"posting {identifier}")


def domain_mass(skills: Sequence[SkillCount], branches: Mapping[str, Branch]) -> Floats:
    column = {domain: index for index, domain in enumerate(branches)}
    entry = np.array([column[skill.domain] for skill in skills], dtype=np.intp)
    pci, mentions = (
        np.array([skill.pci for skill in skills]),
        np.array([skill.postings for skill in skills], dtype=float),
    )
    return requirement_mass(entry, pci, mentions, len(column))


def weigh(skills: Sequence[SkillCount], branches: Mapping[str, Branch]) -> list[Demand]:
    """Heaviest first."""
    if not skills:
        return []
    skills = sorted(skills)
    of_skills, of_domains = demand_weights(
        np.array([float(skill.postings) for skill in skills]),
        domain_mass([skill for skill in skills if not skill.general], branches),
    )
    demands = [
        Demand(skill.iri, skill.label, "skill", weight, skill.postings, skill.domain, skill.general)
        for skill, weight in zip(skills, of_skills.tolist())
    ]
    demands += [
        Demand(Iri(domain), branch.domain.label, "domain", weight, None, domain)
        for (domain, branch), weight in zip(branches.items(), of_domains.tolist())
        if weight > 0
    ]
    return sorted(demands, key=lambda demand: (-demand.weight, demand.label, demand.iri))


def demands_of(reader: Reader, target: Target, seniorities: Sequence[str] = ()) -> list[Demand]:
    """With `seniorities`, from the postings of those alone."""
    skills = [
        SkillCount(Iri(row.skill), row.label, int(row.postings), row.domain, float(row.pci), bool(row.general))
        for row in reader.view.select("internal/skill_demands", "market", target=target.job_type)
    ]
    if target.posting:
        rows = reader.view.select("internal/posting_demands", posting=target.posting, target=target.job_type)
    elif seniorities:
        rows = reader.view.select("internal/narrowed_demands", target=target.iri, seniority=map(ct, seniorities))
    else:
        return weigh(skills, reader.branches)
    counts = {skill: int(postings) for skill, postings in rows}
    return weigh(
        [skill._replace(postings=counts[skill.iri]) for skill in skills if skill.iri in counts], reader.branches
    )
