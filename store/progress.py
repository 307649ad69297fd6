"""How a long task tells how far it is: its name, the steps done and the steps in all."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]


def silent(task: str, done: int, total: int) -> None:
    """Progress that nobody watches."""
