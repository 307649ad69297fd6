"""The students of named programmes, and samples of them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...errors import InputError
from ...scoring.paths import Indices
from ..programmes.cohorts import Cohorts
from ..reader import Reader

Names = str | Sequence[str]
FEWEST_IN_A_GROUP = 2


class Group(dict[str, Indices]):
    """Each programme's positions in the roster."""

    @property
    def members(self) -> Indices:
        return np.concatenate([*self.values()])

    @property
    def size(self) -> int:
        return sum(map(len, self.values()))

    def sample(self, each: int, random: np.random.Generator) -> "Group":
        """At most so many of each programme."""
        return Group({name: np.sort(random.permutation(own)[:each]) for name, own in self.items()})

    def thinned(self, most: int, random: np.random.Generator) -> "Group":
        """About `most` students, with the programmes in proportion."""
        share = min(most / self.size, 1)
        return Group(
            {name: np.sort(random.permutation(own)[: round(share * len(own)) or 1]) for name, own in self.items()}
        )


class Groups(NamedTuple):
    positive: Group
    control: Group

    @property
    def members(self) -> Indices:
        """The positive students first."""
        return np.concatenate([self.positive.members, self.control.members])


def find_group(reader: Reader, names: Names, stage: int | None = None) -> Group:
    """With no names, every programme. An institution's name stands for each of its programmes."""
    cohorts = reader.once(Cohorts)
    named = cohorts.named([names] if isinstance(names, str) else names)
    chosen = (each for each in cohorts.programmes if each in named or each._replace(programme=None) in named)
    at = f" at stage {stage}" if stage else ""
    members = {cohorts.name(cohort) + at: cohorts.members(cohort._replace(stage=stage)) for cohort in chosen}
    return Group({name: own for name, own in members.items() if len(own)})


def find_groups(reader: Reader, positive: Names, control: Names, stage: int | None) -> Groups:
    """With no control named, that is every other programme."""
    if not positive:
        raise InputError("Name a programme whose students should lead, with --positive.")
    leading, others = find_group(reader, positive, stage), find_group(reader, control, stage)
    if control and (both := sorted(leading.keys() & others.keys())):
        raise InputError(f'"{both[0]}" is named as both positive and control. A student can be in one group only.')
    groups = Groups(leading, Group({name: own for name, own in others.items() if name not in leading}))
    for role, group in zip(groups._fields, groups):
        if group.size < FEWEST_IN_A_GROUP:
            raise InputError(f"The {role} group needs at least {FEWEST_IN_A_GROUP} students, and it has {group.size}.")
    return groups
