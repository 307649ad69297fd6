"""Disk after 100 nightly loads of the cohort, each with 1% of the grades changed: python benchmarks/disk.py"""

import sys
import tempfile
from pathlib import Path

from real_data import COURSES, POSTINGS, TRANSCRIPTS, Report, competrace, require_data, rows_of, write_rows
from scale import gigabytes_in
from speed import next_day

NIGHTS = 100


def main() -> int:
    require_data()
    report, rows, sizes = Report(), rows_of(TRANSCRIPTS), []
    with tempfile.TemporaryDirectory() as folder:
        workspace, export = Path(folder) / "workspace", Path(folder) / "export.csv"
        competrace(workspace, "load", "--postings", POSTINGS, "--courses", COURSES, "--transcripts", TRANSCRIPTS)
        for night in range(NIGHTS):
            competrace(workspace, "load", "--transcripts", write_rows(export, next_day(rows, night)))
            sizes.append(gigabytes_in(workspace))
            print(f"night {night + 1}: {sizes[-1]:.3f} GB", file=sys.stderr)
    report.figure("GB after one reload", sizes[0])
    report.figure(f"after {NIGHTS}, times as much", sizes[-1] / sizes[0], high=3)
    report.figure("at the most, times as much", max(sizes) / sizes[0], high=3)
    return report.missed


if __name__ == "__main__":
    sys.exit(main())
