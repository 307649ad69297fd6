"""What a person says that they dislike. An encoder reads "I hate hospitals" as a text about hospitals."""

import re

DISLIKE = re.compile(
    r"\b(?:(?:but|and|though|although) )?"
    r"(?:I (?:really |also |just )?|(?<=but )|(?<=and ))"
    r"(?:hate(?! crime| speech)|dislike|can(?:['’]?t|not) stand|(?:do|would)(?:n['’]?t| not) (?:really |much )?(?:like|enjoy|want))\b"
    r".*?(?:[.;!?](?: |$)|$|(?=\bbut\b|\bI (?:\w+ )?(?:like|love|enjoy|prefer|want)\b|\bI(?:['’]d| would) rather\b))",
    re.IGNORECASE,
)
FIRST_PERSON = re.compile(r"\bI\b", re.IGNORECASE)


def without_dislikes(text: str) -> str:
    """Each runs to the end of its sentence, or to what is liked instead. Empty if the text says nothing else."""
    if not (FIRST_PERSON.search(text) and DISLIKE.search(text)):
        return text
    rest = DISLIKE.sub("", text).strip(" ,")
    return rest if re.search(r"\w", rest) else ""
