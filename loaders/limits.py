"""How large an input may be. docs/loading.md has the table."""

from ..errors import InputError

MAX_MEGABYTES = 512
MAX_EXPANSION = 200
ANY_EXPANSION_UP_TO_MEGABYTES = 16
MAX_ROWS = 5_000_000
MAX_COLUMNS = 16_384
MAX_LINE_CHARACTERS = 2_000_000
MAX_CELL_CHARACTERS = 100_000


def require_modest_expansion(name: str, packed: int, unpacked: int) -> None:
    if unpacked > max(ANY_EXPANSION_UP_TO_MEGABYTES * 2**20, MAX_EXPANSION * packed):
        raise InputError(
            f"{name} unpacks to more than {MAX_EXPANSION} times its size, as no real data does. Nothing was loaded.\n"
            "Check where it came from."
        )


def require_size(name: str, size: int) -> None:
    if size > MAX_MEGABYTES * 2**20:
        raise InputError(f"{name} holds more than {MAX_MEGABYTES} MB. Nothing was loaded.\nSplit it into parts.")
