"""The title commands on the gold sets, and their speed against sentence-transformers: python benchmarks/titles.py

Parts: quality, french, training and speed; name some to run only those. The exit status is the number of targets missed.
"""

import argparse
import csv
import io
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from real_data import DATA, Report, competrace, listed, require_data, rows_of

GOLD = DATA / "gold"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
NAMES = "SELECT ?name { ?job a ct:Occupation ; skos:prefLabel|skos:altLabel ?name }"
ENCODE_NAMES = """
import sys, torch, sentence_transformers as st
model = st.SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2")
torch.save(model.encode(open(sys.argv[1], encoding="utf-8").read().splitlines(), convert_to_tensor=True), sys.argv[2])
"""
STOCK_SEARCH = """
import sys, torch, sentence_transformers as st
model = st.SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2")
titles = model.encode(open(sys.argv[1], encoding="utf-8").read().splitlines(), convert_to_tensor=True)
print(st.util.semantic_search(titles, torch.load(sys.argv[2]), top_k=5))
"""


def gold(workspace: Path, name: str, measure: str, *options: object) -> float:
    return float(listed(workspace, "evaluate", "titles", "--gold", GOLD / name, *options)[0][measure])


def quality(report: Report, workspace: Path) -> None:
    report.figure("title similarity, MAP", gold(workspace, "title_similarity/en", "map"), 0.62)
    report.figure("title to ESCO, MRR", gold(workspace, "title_to_esco.csv", "mrr"), 0.40)
    report.figure("MELO usa, MRR", gold(workspace, "melo/usa_q_en_c_en", "mrr"), 0.70)
    competrace(workspace, "load", "--onet", DATA / "onet/db_29_0_text.zip")
    report.figure("title similarity with O*NET too, MAP", gold(workspace, "title_similarity/en", "map"), 0.62)


def french(report: Report, workspace: Path) -> None:
    competrace(workspace, "load", "--encoder", MULTILINGUAL)
    report.figure("MELO fra, MRR", gold(workspace, "melo/fra_q_fr_c_fr", "mrr"), 0.87)
    report.figure("French title similarity, MAP", gold(workspace, "title_similarity/fr", "map"))


def training(report: Report, workspace: Path) -> None:
    start = time.perf_counter()
    competrace(workspace, "titles", "train", "--quick")
    report.figure("quick training on ESCO, minutes", (time.perf_counter() - start) / 60, high=15)
    model = listed(workspace, "query", "title_models")[0]["name"]
    report.figure(
        "title similarity after it, MAP", gold(workspace, "title_similarity/en", "map", "--model", model), 0.66
    )
    postings = DATA / "postings"
    competrace(workspace, "load", "--postings", postings / "uk_ads.csv", "--postings", postings / "nyc_jobs.csv.gz")
    for row in listed(workspace, "titles", "train", "--quick", "--on", "postings"):
        for band, most in (("low", 0.14), ("medium", 0.11), ("high", 0.11)):
            report.figure(
                f"postings, {row['variant']}, RMSE {band}",
                float(row[band]),
                high=most if row["variant"] == "tuned" else None,
            )


def speed(report: Report, workspace: Path) -> None:
    """No title has been seen before."""
    names, titles, encoded = (workspace / name for name in ("names.txt", "titles.txt", "names.pt"))
    rows = csv.DictReader(io.StringIO(competrace(workspace, "query", NAMES, "--format", "csv")))
    names.write_text("\n".join(row["name"] for row in rows), encoding="utf-8")
    raw = (" ".join(row["vacancyTitle"].split()) for row in rows_of(GOLD / "title_to_esco.csv"))
    titles.write_text("\n".join(raw), encoding="utf-8")
    subprocess.run([sys.executable, "-c", ENCODE_NAMES, names, encoded], check=True, capture_output=True)
    competrace(workspace, "titles", "match", "cook")
    start = time.perf_counter()
    subprocess.run([sys.executable, "-c", STOCK_SEARCH, titles, encoded], check=True, capture_output=True)
    middle = time.perf_counter()
    competrace(workspace, "titles", "match", "--input", titles, "--format", "csv")
    stock, own = middle - start, time.perf_counter() - middle
    report.figure("15,463 titles by sentence-transformers, seconds", stock)
    report.figure("15,463 titles by titles match, seconds", own)
    report.figure("titles match, times as fast", stock / own, 2)


PARTS = {part.__name__: part for part in (quality, french, training, speed)}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART")
    parser.add_argument(
        "--vectors", type=Path, help="A folder in which encoded text is kept between runs; speed ignores it."
    )
    arguments = parser.parse_args()
    require_data()
    report = Report()
    for name in arguments.parts or PARTS:
        with tempfile.TemporaryDirectory() as folder:
            if arguments.vectors and name != "speed":
                Path(folder, "vectors").symlink_to(arguments.vectors.resolve())
            competrace(Path(folder), "load", "--esco", DATA / "esco/v1.1.1")
            PARTS[name](report, Path(folder))
    return report.missed


if __name__ == "__main__":
    sys.exit(main())
