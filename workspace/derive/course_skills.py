"""Which courses teach which skills of a taxonomy."""

from ...store.draft import Draft
from ..reader import Reader


def derive_course_skills(reader: Reader, draft: Draft, stale: bool) -> None:
    """`stale` says that a course or a taxonomy changed."""
