"""The methods, and the budget of a neural one's training."""

from dataclasses import dataclass

from ...errors import InputError

LINEAR = "linear"
RECURRENT, GRAPH = ("rnn", "lstm", "gru"), ("gcn", "graphconv")
METHODS = (LINEAR, *RECURRENT, *GRAPH)
NARROWEST = 16
SEEDS = 3
KEPT_SHARE = 0.975


@dataclass(frozen=True)
class Budget:
    """Optuna's trials, the most epochs of one training, and the most hidden units."""

    trials: int = 10
    epochs: int = 30
    width: int = 128

    def __post_init__(self) -> None:
        for name, low, high in (("trials", 1, 1000), ("epochs", 1, 1000), ("width", NARROWEST, 1024)):
            if not low <= getattr(self, name) <= high:
                raise InputError(f"--{name} is a whole number from {low} to {high:,}.")
