"""Course codes inside prose."""

import re
from collections.abc import Collection

CODE = re.compile(r"\b([A-Z][A-Z&]{1,7})[ -]?(\d{1,5}[A-Z]{0,3})\b")
CODE_OR_NUMBER = re.compile(rf"{CODE.pattern}|(?:(?<=, )|(?<=or )|(?<=and )|(?<=/))(\d{{1,5}}[A-Z]{{0,3}})\b")


def codes_in(text: str) -> list[str]:
    """The course codes in a text; in "MATH 20A or 20B" the second takes its subject from the first."""
    codes, subject = [], ""
    for letters, number, bare_number in CODE_OR_NUMBER.findall(text):
        subject = letters or subject
        if subject:
            codes.append(f"{subject} {number or bare_number}")
    return codes


def without_codes(text: str, departments: Collection[str]) -> str:
    """The course CSS 1 is not the language CSS; ISO 9001 stays unless ISO is a department."""
    return CODE.sub(lambda code: "," if code[1] in departments else code[0], text)


def prerequisite_choices(text: str) -> list[list[str]]:
    """Lists of codes, of each of which one is needed."""
    choices, text = [], re.sub(r"\b[A-Z][a-z]{1,4}(?= ?\d{2,4}[A-Z]?\b)", lambda subject: subject[0].upper(), text)
    for clause in re.split(r";(?! *or\b)", text):
        subject = ""
        for part in re.split(r"\band\b" if re.search(r"\b(?:or|one of)\b", clause, re.I) else r"\band\b|,", clause):
            if codes := codes_in(f"{subject} {part.strip()}" if re.match(r"\s*\d", part) else part):
                choices.append(codes)
                subject = codes[-1].split()[0]
    return choices
