"""From a save of the ontology to new rankings, on the real cohort: python benchmarks/editing.py [WORKSPACE]

WORKSPACE, which is copied, spares loading the cohort. The exit status is the number of targets missed.
"""

import re
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path
from statistics import median
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

from real_data import COMMAND, COURSES, POSTINGS, TRANSCRIPTS, Report, competrace, require_data

SECONDS = 5
QUIET_SECONDS = 8
TOTAL_FIT = urlencode({"query": "SELECT (SUM(ROUND(?fit * 1e9)) AS ?total) { ?score ct:fit ?fit }"})
WORDS = ("Data analysis", "Machine learning", "Forecasting")
GROUPS = ("TeachingSkills", "FinanceAndCommerceSkills", "PhysicalAndEarthScienceSkills")
EDITS = {
    "a domain's definition": (
        "backbone",
        r'(backbone:Mathematics a .*?skos:definition ")',
        [rf"\1{own}. " for own in WORDS],
    ),
    "a domain's parent": (
        "backbone",
        r"(backbone:Mathematics a .*?subClassOf backbone:)\w+",
        [rf"\1{own}" for own in GROUPS],
    ),
    "a skill's gloss": ("glossary", r'(skill:sql a .*?skos:definition ")', [rf"\1{own}. " for own in WORDS]),
}


def edit(path: Path, pattern: str, replacement: str) -> None:
    text, count = re.subn(pattern, replacement, path.read_text(encoding="utf-8"), count=1, flags=re.DOTALL)
    assert count, pattern
    path.write_text(text, encoding="utf-8")


def encoded(workspace: Path) -> int:
    total = 0
    for file in workspace.glob("vectors/*.sqlite"):
        with closing(sqlite3.connect(file)) as cache:
            total += cache.execute("SELECT COUNT(*) FROM vectors").fetchone()[0]
    return total


def watched(workspace: Path, path: Path, pattern: str, replacements: list[str]) -> list[float]:
    """Seconds from each save until the server answers with other fits."""
    command = [COMMAND, "serve", "--port", "0", "--workspace", workspace, "--watch", path]
    seconds = []
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as server:
        try:
            address = re.search(r"http://\S+", server.stdout.readline())[0]

            def total_fit() -> bytes:
                with build_opener(ProxyHandler({})).open(f"{address}sparql?{TOTAL_FIT}") as answer:
                    return answer.read()

            for replacement in replacements:
                time.sleep(QUIET_SECONDS)
                before, current, start = total_fit(), (workspace / "CURRENT").read_bytes(), time.perf_counter()
                edit(path, pattern, replacement)
                while (workspace / "CURRENT").read_bytes() == current or total_fit() == before:
                    if time.perf_counter() - start > 120:
                        raise SystemExit(f"{replacement} changed no fit.")
                    time.sleep(0.02)
                seconds.append(time.perf_counter() - start)
        finally:
            server.terminate()
    return seconds


def main() -> int:
    require_data()
    report = Report()
    with tempfile.TemporaryDirectory() as folder:
        workspace = Path(folder, "workspace")
        if sys.argv[1:]:
            shutil.copytree(sys.argv[1], workspace)
            competrace(workspace, "score")
        else:
            competrace(workspace, "load", "--postings", POSTINGS, "--courses", COURSES, "--transcripts", TRANSCRIPTS)
        for name, (part, pattern, replacements) in EDITS.items():
            path = Path(folder, f"{part}.ttl")
            competrace(workspace, "backbone", "export", "-o", path, "--force", *["--glossary"] * (part == "glossary"))
            texts = encoded(workspace)
            seconds = watched(workspace, path, pattern, replacements)
            report.figure(f"{name}: seconds from a save to new rankings", median(seconds), high=SECONDS)
            report.figure(f"{name}: seconds for the slowest save", max(seconds))
            report.figure(f"{name}: texts encoded per save", (encoded(workspace) - texts) / len(seconds), high=2)
            edit(path, pattern, replacements[0])
            start = time.perf_counter()
            competrace(workspace, "load", "--ontology", path)
            report.figure(f"{name}: seconds for `load --ontology` as a whole process", time.perf_counter() - start)
    return report.missed


if __name__ == "__main__":
    sys.exit(main())
