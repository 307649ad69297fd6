"""How fast the planners' pages answer on a workspace of any size: python benchmarks/planning.py WORKSPACE [SECONDS_TO_WARM_UP]

Each view is asked for once before it is timed. Each trial is a new one. The exit status is the number of targets missed.
"""

import json
import random
import sys
import time
from pathlib import Path
from statistics import median, quantiles

from competrace.app.web.addresses import target_key, with_query
from pages import get, milliseconds, serving
from real_data import Report

TARGET_MS = 200
REQUESTS = 20


def measure(port: int) -> int:
    pick, report = random.Random(0).choice, Report()
    programmes, targets, courses = (
        json.loads(get(port, f"/answers/{name}.json")) for name in ("programmes", "targets", "courses")
    )
    largest = [row["programme"] for row in programmes[:3]]
    jobs = [target_key(row["target"]) for row in targets if row["followed"]][:3]
    passed = json.loads(get(port, with_query("/programmes/fit", programme=largest[0], target=jobs[0], format="json")))

    def address(view: str, **arguments: object) -> str:
        return with_query(f"/programmes/{view}", **{"programme": pick(largest), "target": pick(jobs), **arguments})

    views = {
        "heat map": lambda: with_query("/programmes", sort=pick(jobs)),
        "one programme": lambda: address("fit"),
        "side by side": lambda: address("compare", programme=largest),
    }
    trials = {
        "a swap in one programme": lambda: address("what-if", drop=pick(passed)["course"], add=addable()),
        "a drop in each programme": lambda: address("what-if", programme="", drop=pick(passed)["course"]),
        "a proposal": lambda: address("what-if", title=f"{pick(courses)['title']} with Python"),
    }

    def addable() -> str:
        taken = {row["course"] for row in passed}
        return pick([row["code"] for row in courses if row["credits"] and row["code"] not in taken])

    for kind, draw in (views | trials).items():
        urls = [draw() for _ in range(REQUESTS)]
        first = dict.fromkeys(urls if kind in views else [draw() for _ in range(REQUESTS // 2)])
        report.figure(f"{kind}, first time, median ms", median(milliseconds(port, url) for url in first))
        slowest = quantiles([milliseconds(port, url) for url in urls], n=20, method="inclusive")[-1]
        report.figure(f"{kind}, ms at the 95th percentile", slowest, high=TARGET_MS)
    return report.missed


if __name__ == "__main__":
    with serving(Path(sys.argv[1])) as listening:
        time.sleep(float(sys.argv[2]) if sys.argv[2:] else 10)
        sys.exit(measure(listening))
