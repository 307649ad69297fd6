"""A university's routine work, on what `scale.py --folder FOLDER` left: python benchmarks/upkeep.py FOLDER STUDENTS [TASK...]

Each task starts from a copy of the loaded workspace. All four take about an hour and 20 GB of disk for 43,000 students.
"""

import os
import random
import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from real_data import COMMAND, Report, competrace, rows_of, write_rows
from speed import timed

Commands = Iterator[tuple[str, tuple[object, ...]]]


def night(workspace: Path, files: Path) -> Commands:
    chance, rows = random.Random(1), rows_of(files / "transcripts.csv")
    for row in rows:
        if chance.random() < 0.01:
            row["grade"] = "B" if row["grade"] == "A" else "A"
    changed = write_rows(workspace.with_name("night.csv"), rows)
    for name in ("all transcripts, 1% of grades changed", "the same again"):
        yield name, ("load", "--transcripts", changed)


def market(workspace: Path, files: Path) -> Commands:
    rows = [row for number, row in enumerate(rows_of(files / "postings.csv"), 1) if number % 20 != 7]
    fewer = write_rows(workspace.with_name("fewer.csv"), rows)
    yield "5% of postings gone, which rescores everyone", ("load", "--replace", "--postings", fewer)


def forget(workspace: Path, files: Path) -> Commands:
    yield "forget", ("forget", "S000777", "--yes")


def restore(workspace: Path, files: Path) -> Commands:
    export, ranking = workspace.with_name("export.nq.gz"), ("rank", "data scientist", "--top", 0, "--format", "csv")
    before = competrace(workspace, *ranking)
    yield "export", ("export", "--output", export)
    shutil.rmtree(workspace)
    yield "restore", ("load", "--rdf", export)
    if competrace(workspace, *ranking) != before:
        raise SystemExit("The restored workspace ranks differently.")


def link_or_copy(source: str, target: str) -> None:
    (os.link if source.endswith(".sst") else shutil.copyfile)(source, target)


def main(folder: Path, students: str, tasks: list[str]) -> None:
    report = Report()
    for task in (task for task in (night, market, forget, restore) if task.__name__ in tasks or not tasks):
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            workspace = Path(scratch) / "workspace"
            shutil.copytree(folder / f"workspace-{students}", workspace, copy_function=link_or_copy)
            for name, command in task(workspace, folder / f"files-{students}"):
                seconds, gigabytes = timed(COMMAND, *command, "--workspace", workspace, watch=True)
                report.figure(f"{name}, minutes", seconds / 60)
                report.figure(f"{name}, peak GB", gigabytes)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2], sys.argv[3:])
