"""The servers that hold a copy of the graph. They are listed in a file beside it, as `undo` takes no copy back."""

import json
from collections.abc import Iterable
from pathlib import Path

from ..errors import WorkspaceError
from ..store.whole_files import replacing

FILE = "published.json"


def published_servers(root: Path) -> list[str]:
    """Addresses without credentials. One that got only part of a copy is among them."""
    try:
        return sorted(json.loads((root / FILE).read_bytes())["servers"])
    except FileNotFoundError:
        return []
    except (ValueError, LookupError, TypeError) as error:
        raise WorkspaceError(
            f"{root / FILE}, which lists the servers that hold a copy of the graph, is damaged. "
            "Restore it from a backup, or note the addresses in it and delete it."
        ) from error


def record_servers(root: Path, addresses: Iterable[str]) -> None:
    with replacing(root / FILE) as file:
        file.write(json.dumps({"servers": sorted(set(addresses))}, indent=1).encode())
