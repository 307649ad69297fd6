"""What one outside query may use."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Limits:
    seconds: float = 30
    megabytes: int = 1024
