"""A made-up university of any size, generated from the real catalogues and postings."""

import ast
import csv
import random
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from real_data import COURSES, DATA, POSTINGS, rows_of, write_rows

CATALOGUE_SIZE = 10_000
POSTING_COUNT = 50_000
COURSES_PER_STUDENT = (38, 55)
COURSES_PER_TERM = 5
GRADES = ("A", "A-", "B+", "B", "B-", "C+", "C", "D", "F", "W", "P")
JOB_TYPES = {
    "machine learning engineer": "machine learning",
    "business analyst": "business.* analyst",
    "big data engineer": "big data",
    "software engineer": "software|developer",
    "analytics manager": "manager|director|lead",
    "research scientist": "research|applied",
    "senior data scientist": "(senior|sr).* scientist",
    "data engineer": "engineer",
    "data analyst": "analyst",
    "data scientist": "",
}
Row = dict[str, str]


def catalogue() -> list[Row]:
    """San Diego's courses, and Illinois's under departments of their own."""
    courses = rows_of(COURSES)
    for row in rows_of(DATA / "courses/illinois_catalogue.csv"):
        credits = re.findall(r"\d+", row["Credit Hours"])
        courses.append(
            {
                "course_code": f"U{row['Subject']} {row['Number']}",
                "course_title": row["Name"],
                "credits": credits[0] if credits else "3",
                "description": row["Description"],
            }
        )
    return list({row["course_code"]: row for row in courses}.values())[:CATALOGUE_SIZE]


def postings(generator: random.Random) -> list[Row]:
    """Each has most of one real posting's skills and a few of another's of the same job type."""
    by_type: dict[str, list[tuple[str, list[str]]]] = defaultdict(list)
    for row in rows_of(POSTINGS):
        job_type = next(name for name, words in JOB_TYPES.items() if re.search(words, row["Job_Title"], re.I))
        if row["Skill"]:
            by_type[job_type].append((row["Job_Title"], ast.literal_eval(row["Skill"])))
    made = []
    for number in range(POSTING_COUNT):
        job_type = generator.choice(list(JOB_TYPES))
        (title, own), (_, other) = generator.choices(by_type[job_type], k=2)
        skills = {skill for skill in own if generator.random() < 0.85} | {generator.choice(other)}
        made.append(
            {"posting_id": f"P{number}", "job_title": title, "job_type": job_type, "skills": "; ".join(sorted(skills))}
        )
    return made


def enrolments(courses: list[Row], students: int, generator: random.Random) -> Iterator[tuple[str, ...]]:
    """Half of a student's courses are of their own department, a quarter of a second, and the rest of any."""
    departments: dict[str, list[Row]] = defaultdict(list)
    for course in courses:
        departments[course["course_code"].split()[0]].append(course)
    large = [name for name, own in departments.items() if len(own) >= COURSES_PER_STUDENT[1] // 2]
    for number in range(students):
        major, minor = generator.sample(large, 2)
        count, year, ability = (
            generator.randint(*COURSES_PER_STUDENT),
            generator.randint(2015, 2022),
            generator.random(),
        )
        taken = generator.sample(departments[major], count // 2) + generator.sample(departments[minor], count // 4)
        taken += generator.sample(courses, count - len(taken))
        generator.shuffle(taken)
        for place, course in enumerate({course["course_code"]: course for course in taken}.values()):
            half_years = place // COURSES_PER_TERM + 1
            term = f"{'Fall' if half_years % 2 else 'Spring'} {year + half_years // 2}"
            grade = GRADES[min(int(abs(generator.gauss(4 * ability, 2.5))), len(GRADES) - 1)]
            yield f"S{number:06}", major, term, course["course_code"], course["course_title"], course["credits"], grade


def generate(folder: Path, students: int, seed: int = 0) -> tuple[Path, Path, Path]:
    """The files of postings, courses and transcripts."""
    folder.mkdir(parents=True, exist_ok=True)
    courses, transcripts = catalogue(), folder / "transcripts.csv"
    with transcripts.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(("student_id", "programme", "term", "course_code", "course_title", "credits", "grade"))
        writer.writerows(enrolments(courses, students, random.Random(seed)))
    advertised = write_rows(folder / "postings.csv", postings(random.Random(seed)))
    return advertised, write_rows(folder / "courses.csv", courses), transcripts
