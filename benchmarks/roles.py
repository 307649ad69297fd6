"""Role prediction on gold/roles and on O*NET's tasks.

    python benchmarks/roles.py linear       the default model: time, accuracy and abstention
    python benchmarks/roles.py untrained    the occupation of a task, with every task hidden
    python benchmarks/roles.py networks GLOVE_FILE    all methods, with and without the ontology

A last argument `--workspace DIR` keeps the vectors and the finished runs there.
"""

import argparse
import csv
import io
import random
import re
import tempfile
import time
import zipfile
from pathlib import Path

import numpy as np
from competrace import Workspace
from real_data import DATA, Report, competrace, require_data, rows_of, write_rows

GOLD, ONET = DATA / "gold/roles", DATA / "onet/db_29_0_text.zip"
OCCO = DATA / "occo/occo_source_2025-10-06.zip"
SAMPLE = 500
OTHER_TRADES = (
    "ACCY",
    "AGED",
    "ARCH",
    "ART",
    "BADM",
    "CEE",
    "CPSC",
    "DANC",
    "FIN",
    "JOUR",
    "LAW",
    "ME",
    "MUS",
    "THEA",
    "UP",
)


def strangers() -> dict[str, list[str]]:
    """Neither source had a part in choosing the method: that took New York's ads and San Diego's courses."""
    ads = (
        row["Description"] for row in rows_of(DATA / "postings/uk_ads.csv") if "nursing" not in row["Category"].lower()
    )
    sentences = {one for ad in ads for one in re.split(r"(?<=[.!?])\s+", ad) if 6 <= len(one.split()) <= 60}
    catalogue = rows_of(DATA / "courses/illinois_catalogue.csv")
    courses = {row["Description"] for row in catalogue if row["Subject"] in OTHER_TRADES}
    described = {text for text in courses if len(text.split()) >= 15}
    return {
        name: [" ".join(text.split()) for text in random.Random(0).sample(sorted(texts), SAMPLE)]
        for name, texts in (("job-ad sentences", sentences), ("course descriptions", described))
    }


def linear(folder: Path, scratch: Path, report: Report) -> None:
    start = time.perf_counter()
    competrace(folder, "roles", "train", GOLD / "train.csv")
    report.figure("Training the default model, with its encoding (s)", time.perf_counter() - start, high=45)
    row = {}
    for name, texts in strangers().items():
        (scratch / "outside.txt").write_text("\n".join(texts), encoding="utf-8")
        (row,) = Workspace(folder).roles.evaluate(GOLD / "test.csv", outside=scratch / "outside.txt")
        report.figure(f"Abstains on {name}, as shipped", row["abstains_outside"], low=0.8)
        report.figure(f"Abstains on {name}, keeping 95% of the test", row["abstains_outside_at_95"], low=0.8)
    report.figure("Abstains on test questions, as shipped", row["abstains"], high=0.05)
    report.figure("Its accuracy", row["accuracy"], low=0.985)
    for name in ("f1", "auc", "calibration_error", "latency_ms"):
        report.figure(f"Its {name}", row[name])


def untrained(folder: Path, scratch: Path, report: Report) -> None:
    """Tasks whose id divides by 2 were used to choose the method, so the others are measured."""
    with zipfile.ZipFile(ONET) as whole, zipfile.ZipFile(scratch / ONET.name, "w") as without:
        for name in whole.namelist():
            if name.endswith("Task Statements.txt"):
                tasks = list(
                    csv.DictReader(io.StringIO(whole.read(name).decode()), delimiter="\t", quoting=csv.QUOTE_NONE)
                )
            elif not re.search("Task|[DI]WA", name):
                without.writestr(name, whole.read(name))
    competrace(folder, "load", "--onet", scratch / ONET.name)
    used = {task["Task"] for task in tasks if int(task["Task ID"]) % 2 == 0}
    rows = [{"text": task["Task"], "role": task["O*NET-SOC Code"]} for task in tasks if task["Task"] not in used]
    (row,) = answer = Workspace(folder).roles.evaluate(write_rows(scratch / "tasks.csv", rows), scheme="onet")
    if answer.notes:
        raise SystemExit(f"{answer.notes[0]} Use a workspace without them.")
    for name, value in row.items():
        report.figure(f"Untrained, tasks hidden: {name}", value, low=0.5 if name == "top_5" else None)


def networks(folder: Path, glove: str, report: Report) -> None:
    competrace(folder, "load", "--onet", ONET, "--occo", OCCO)
    answer = Workspace(folder).roles.compare(
        GOLD / "train.csv", GOLD / "test.csv", glove=glove, trials=5, epochs=15, width=64
    )
    for row in answer:
        name = f"{row['method']} {'with' if row['ontology'] else 'without'} the ontology"
        report.figure(f"Accuracy of {name}", row["accuracy"], low=0.92 if row["method"] in ("lstm", "gru") else None)
        print(" ", *(f"{key} {np.round(own, 4)}" for key, own in row.items() if isinstance(own, int | float)))
    print(*answer.notes, sep="\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("part", choices=["linear", "untrained", "networks"])
    parser.add_argument("glove", nargs="?")
    parser.add_argument("--workspace", type=Path)
    arguments, report = parser.parse_args(), Report()
    require_data()
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.workspace or Path(scratch, "workspace")
        if arguments.part == "networks":
            networks(folder, arguments.glove or parser.error("networks needs a GloVe file"), report)
        else:
            (linear if arguments.part == "linear" else untrained)(folder, Path(scratch), report)
    raise SystemExit(bool(report.missed))


if __name__ == "__main__":
    main()
