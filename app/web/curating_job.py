"""Runs a decision that rescores in a process of its own, so that the server goes on answering."""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any

from ...errors import CompetraceError, WorkspaceError
from ...workspace.api import Workspace

WORKER = "from competrace.app.web.curating_job import work; work()"


def curate(folder: Path, use_case: str, *arguments: Any, **options: Any) -> list[str]:
    """`Workspace(folder).curation.use_case(*arguments, **options)`."""
    order = json.dumps([str(folder), use_case, arguments, options]).encode()
    done = subprocess.run([sys.executable, "-P", "-c", WORKER], input=order, stdout=subprocess.PIPE, check=False)
    if done.returncode:
        raise WorkspaceError("The work stopped before it ended. The history shows whether it was stored.")
    outcome = json.loads(done.stdout)
    if "problem" in outcome:
        raise CompetraceError(outcome["problem"])
    return outcome["said"]


def work() -> None:
    folder, use_case, arguments, options = json.load(sys.stdin)
    try:
        outcome = {"said": getattr(Workspace(folder).curation, use_case)(*arguments, **options)}
    except CompetraceError as error:
        outcome = {"problem": str(error)}
    json.dump(outcome, sys.stdout)
