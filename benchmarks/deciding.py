"""How long a curator waits for a decision on the real cohort: python benchmarks/deciding.py"""

import tempfile
import time
from pathlib import Path

from real_data import COURSES, POSTINGS, TRANSCRIPTS, Report, competrace, listed, require_data


def time_decisions(workspace: Path, report: Report) -> None:
    doubt = listed(workspace, "decisions", "queue")[0]
    signed = ("--reviewer", "benchmark", "--reason", "To time it.")
    for name, command in {
        "the queue of doubtful placements": ("decisions", "queue"),
        "a course's domain, with rescoring": ("decisions", "place", doubt["course"], doubt["runner_up"], *signed),
        "a support, with rescoring": ("decisions", "support", doubt["course"], "Python", "--confirm", *signed),
        "a full rescoring, for comparison": ("score",),
    }.items():
        start = time.perf_counter()
        competrace(workspace, *command)
        report.figure(f"seconds: {name}", time.perf_counter() - start)


if __name__ == "__main__":
    require_data()
    with tempfile.TemporaryDirectory() as scratch:
        competrace(Path(scratch), "load", "--postings", POSTINGS, "--courses", COURSES, "--transcripts", TRANSCRIPTS)
        time_decisions(Path(scratch), Report())
