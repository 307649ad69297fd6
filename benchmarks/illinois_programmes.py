"""Made-up straight-B students on the Illinois catalogue, one for each department, to choose the careers settings on."""

import random

from real_data import DATA, rows_of

OWN_COURSES, GENERAL_COURSES = 18, 18
# Model-labelled: the CIP code of each department's main degree.
CIP = {
    "ABE": "14.0301", "ACCY": "52.0301", "ACE": "01.0103", "ADV": "09.0903", "AE": "14.0201", "AGED": "13.1301",
    "ANSC": "01.0901", "ANTH": "45.0201", "ARCH": "04.0902", "ARTD": "50.0409", "ARTE": "13.1302", "ARTH": "50.0703",
    "ARTS": "50.0702", "ASRM": "52.1304", "ASTR": "40.0201", "ATMS": "40.0401", "BADM": "52.0201", "BIOE": "14.0501",
    "CEE": "14.0801", "CHBE": "14.0701", "CHEM": "40.0501", "CHLH": "51.2208", "CI": "13.1202", "CMN": "09.0100",
    "CPSC": "01.1102", "CS": "11.0701", "CW": "23.1302", "DANC": "50.0301", "ECE": "14.1001", "ECON": "45.0601",
    "ENGL": "23.0101", "ESE": "03.0104", "FIN": "52.0801", "FR": "16.0901", "FSHN": "01.1001", "GEOG": "45.0701",
    "GEOL": "40.0601", "GER": "16.0501", "HDFS": "19.0701", "HIST": "54.0101", "HORT": "01.1103", "HRD": "52.1005",
    "IB": "26.1301", "IE": "14.3501", "IS": "11.0401", "JOUR": "09.0401", "KIN": "31.0505", "LA": "04.0601",
    "LER": "52.1002", "LING": "16.0102", "MACS": "50.0601", "MATH": "27.0101", "MCB": "26.0406", "ME": "14.1901",
    "MSE": "14.1801", "MUS": "50.0901", "NPRE": "14.2301", "NRES": "03.0101", "PHIL": "38.0101", "PHYS": "40.0801",
    "PS": "45.1001", "PSYC": "42.0101", "REL": "38.0201", "RST": "31.0301", "SE": "14.2701", "SHS": "51.0204",
    "SOC": "45.1101", "SOCW": "44.0701", "SPAN": "16.0905", "SPED": "13.1001", "STAT": "27.0501", "THEA": "50.0501",
    "TSM": "01.0201", "UP": "04.0301",
}  # fmt: skip
NOT_A_SUBJECT = ("seminar", "independent", "special", "thesis", "honors", "abroad", "topics", "individual")


def students_and_courses() -> tuple[list[dict[str, str]], list[dict[str, str]]]:
    """Each takes courses of their department and first-year courses of any, drawn at random."""
    catalogue = [row for row in rows_of(DATA / "courses/illinois_catalogue.csv") if int(row["Number"]) < 500]
    taught = [
        row
        for row in catalogue
        if len(row["Description"]) > 120 and not any(word in row["Name"].lower() for word in NOT_A_SUBJECT)
    ]
    general, draw = [row for row in taught if int(row["Number"]) < 200], random.Random(1)
    transcripts, taken = [], {}
    for department in CIP:
        own = [row for row in taught if row["Subject"] == department]
        for row in draw.sample(own, min(OWN_COURSES, len(own))) + draw.sample(general, GENERAL_COURSES):
            code = f"{row['Subject']} {row['Number']}"
            taken[code] = row
            transcripts.append({"student_id": department, "course_code": code, "credits": "3", "grade": "B"})
    return transcripts, list(taken.values())
