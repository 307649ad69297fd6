"""Years of experience, degrees and licences, which no glossary can list."""

import re
from collections.abc import Iterator

from .mention import Found

NUMBERS: dict[str, int] = {
    **dict(zip("one two three four five six seven eight nine ten eleven twelve".split(), range(1, 13))),  # noqa: SIM905
    "fifteen": 15,
    "eighteen": 18,
}
NUMBER = rf"(?:\d\d?|{'|'.join(NUMBERS)})"
YEARS = re.compile(
    rf"\b(?<![\d.])(?<!first )(?<!last )(?<!past )({NUMBER})(?: ?\(\d+\))?\+?(?: ?(?:-|–|to|or) ?{NUMBER}\+?| or more| plus)?[ -]?"
    r"(years?|yrs?|months?|ans)\b['’]?s?(?! (?:old|high|college|degree|contract|fixed|of which|of age|of this|ago))"
    r"(?:(?:[ ,/'’-]+[\w+#.]+){0,9}?[ ,/'’]+(?:exp[eé]rience|exp\b)|(?= (?:of|in|as|with|working)\b)"
    r"|(?<=years)(?= (?!training|rolling|during|following)\w+ing\b))",
    re.I,
)
DEGREES = {
    "Bachelor's Degree": r"(?:baccalaureate|bachelor['’ ]?s?['’]?|undergraduate|(?:four|4)[ -]year(?: college)?|college|university"
    r"|honours) degree|bachelor['’]?s?(?: of \w+)?|baccalaureate"
    r"|(?-i:B\.?(?:A|S|Sc|Eng)\b\.?)(?= ?/| in | or | degree| from|,| req| pref)"
    r"|(?<!high )(?<!some )(?<!great )(?<!large )(?<!\d )degree(?! of| to which)",
    "Master's Degree": r"(?:master['’ ]?s?['’]?|(?:post)?graduate|advanced) degree|master['’]?s|master of \w+"
    r"|(?-i:M\.?(?:A|S|Sc|Eng|PH|PA)\b\.?)(?= ?/| in | or | degree| from)",
    "Associate's Degree": r"associate['’]?s? degree",
    "PhD": r"doctora(?:te|l)(?: degree)?|ph\.? ?d",
    "Juris Doctor": r"law degree|(?-i:J\.D\b\.?)",
    "High School Diploma": r"high school (?:diploma|graduat\w+|degree|education)",
}
DEGREE = re.compile("|".join(rf"\b({pattern})(?!\w)" for pattern in reversed(DEGREES.values())), re.I)
FIELDS_OF_STUDY = re.compile(
    r"(?:\bin|\bmajor|:) ((?:(?!experience|years?\b|including|\bfrom\b|\brelated\b|\bwith\b|\bplus\b)[^;.:])+)",
    re.I,
)
MOST_FIELDS = 3
LICENCE = re.compile(
    r"\b((?:class )?(?:[A-Z][\w+/-]*(?:['’]s)? ){1,4})(?i:licen[cs]e|certificat(?:e|ion)|certified)\b"
    r"|\b(?i:licen[cs]ed? as an?|certifi(?:ed|cation|cate) (?:as an?|in)|certified) ((?:[A-Z][\w+/-]*\b ?){1,4})"
)
NO_LICENCE = re.compile(
    r"^(?:(?:An?|The|This|Valid|Current|Active|Must|Possess|New|York|State|City|NYS|NYC|Special"
    r"|Such|Professional(?=/| $)|/?[Vv]endor|Certified|Relevant)\b ?)+"
)


def years_of_experience(text: str, asked: bool) -> Iterator[Found]:
    """Only the first: the rest are parts of it. Where the passage is not a requirement, it must say "experience"."""
    found = YEARS.search(text)
    if found and (asked or "exp" in found[0].casefold()):
        count = next((n for word, n in NUMBERS.items() if re.fullmatch(word, found[1], re.I)), None) or int(found[1])
        unit = "month" if found[2].casefold().startswith("m") else "year"
        if unit == "month" and count % 12 == 0:
            unit, count = "year", count // 12
        end = found.end() if len(found[0][found.end(2) - found.start() :].split()) <= 2 else found.end(2)
        if count:
            yield found.start(), end, f"{count} {unit}{'s' * (count != 1)} of experience"


def degrees(text: str) -> Iterator[Found]:
    names = list(reversed(DEGREES))
    for number, found in enumerate(DEGREE.finditer(text)):
        if not number or found[0].casefold() != "degree":
            yield *found.span(), names[(found.lastindex or 1) - 1]


def choices_of_field(text: str, degree_end: int) -> tuple[int, int] | None:
    """Where a degree may be in any of many fields, none of them is a demand."""
    found = FIELDS_OF_STUDY.search(text, degree_end)
    if found and not re.search(r"experience|;", text[degree_end : found.start()]):
        fields = [field for field in re.split(r",| or ", found[1]) if re.search(r"\w{3}", field.replace("closely", ""))]
        return found.span(1) if len(fields) > MOST_FIELDS else None
    return None


def licences(text: str) -> Iterator[Found]:
    for found in LICENCE.finditer(text):
        if name := NO_LICENCE.sub("", found[1] or found[2]).strip():
            yield (
                found.start(),
                len(text[: found.end()].rstrip()),
                f"{name} {'License' if 'licen' in found[0].lower() else 'Certification'}",
            )
