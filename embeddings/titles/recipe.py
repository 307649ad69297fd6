"""The settings of a training run. Thresholds and the full recipe's sizes are those of the job title paper."""

from dataclasses import dataclass, replace

BART = "facebook/bart-large-cnn"
EXTRACT = "extract"


@dataclass(frozen=True)
class Recipe:
    seed: int = 0
    summariser: str = BART
    most_pairs: int = 300_000
    text_epochs: int = 5
    graph_epochs: int = 15
    graph_size: int = 500

    @classmethod
    def choose(cls, *, quick: bool, seed: int, summariser: str | None) -> "Recipe":
        recipe = cls(seed, EXTRACT, 16_000, 1, 15, 128) if quick else cls(seed)
        return replace(recipe, summariser={None: recipe.summariser, "bart": BART}.get(summariser, summariser or ""))
