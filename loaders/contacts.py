"""Takes addresses, telephone numbers and the names of contacts out of an ad."""

import re
import unicodedata
from collections.abc import Collection

REMOVED = "[removed]"
DOMAIN = r"(?:com|org|gov|edu|info|biz|(?:co|org|ac|gov|nhs)\.uk|com\.au)"
EMAIL = re.compile(
    r"(?:mailto:)?(?<![\w.+'-])([\w.+'-]{1,64})(?:@| @ | ?[\[(]at[\])] ?)[\w-]{1,63}(?:(?:\.| ?[\[(]dot[\])] ?)[a-z][\w-]*)+",
    re.I,
)
MAIL = re.compile(r"@|[\[(]at[\])]", re.I)
LINK = re.compile(
    rf"(?<![\w.-])(?:(?:https?://|www\.)[^\s<>]*[^\s<>.,;:)]|(?:[\w-]+\.){{2,6}}{DOMAIN}\b(?:/\S*\w)?|[\w-]+\.{DOMAIN}/\S*\w"
    r"|[\w-]+\.(?:co|org|nhs)\.uk\b|(?-i:[a-z][\w.-]{2,80}\.(?:io|co|ai|eu|fr|de|ca|me)/[a-z](?:\S*\w)?)"
    rf"|(?:(?<=apply at )|(?<=apply on )|(?<=visit )|(?<=us at ))[\w-]+\.(?:{DOMAIN}|net|io|co|fr|de|ca)\b)"
    r"|(?<![\w@])@[a-z]\w{2,}\b",
    re.I,
)
PHONE = re.compile(
    r"(?<![\w$£€.,/-])(?:\+\d{1,3}[ .-]?(?:\(\d{1,4}\)[ .-]?)?\d(?:[ .-]?\d){6,11}"
    r"|(?:1[ .-])?(?:\(\d{3}\) ?|\d{3}[ .-]?)\d{3}[ .-]?\d{4}|\(?0\d{1,4}\)?(?:[ ./-]?\d){6,9})"
    r"(?:,? ?(?:x|ext\.?) ?\d{1,5})?(?!\w)",
    re.I,
)
ANNOUNCED_PHONE = re.compile(
    r"\b((?:t[ée]l|(?:tele)?phone|call|fax|mobile|whatsapp)\b[.: ]{1,3})\(?\d[\d ().-]{5,18}\d"
    r"|\b((?:ext|extension|bleep)\b[.: ]{1,3})\d{3,5}\b|\b((?:skype|telegram|wechat)(?: id)? ?: ?)(?=\S{0,40}[\d._]\w)\S{1,60}\w",
    re.I,
)
LOCAL_PHONE = re.compile(r"(?<=\[removed\])(,? (?:at |on )?)\d{3}[ .-]\d{4}\b")
STREET = re.compile(
    r"\b\d{1,5}(?:-\d+)? (?:(?:[A-Z][a-z]+\.?|\d+(?:st|nd|rd|th)) ){1,3}"
    r"(?:Street|St|Avenue|Ave|Road|Rd|Boulevard|Blvd|Lane|Plaza|Terrace|Crescent|Parkway"
    r"|(?<!Google )(?<!End )(?:Close|Drive|Way)(?=, [A-Z]))\b"
    r"|\bP\.? ?O\.? Box \d+"
    r"|\b\d{1,4}(?: bis)?,? (?:rue|avenue|boulevard|allée|chemin|quai) (?:[a-z]{1,3}[ '’]){0,2}[A-ZÀ-Þ][\w-]*(?: [A-ZÀ-Þ][\w-]*)?"
)
WORD = r"(?:[OD]['’]|Ma?c)?[A-ZÀ-Þ][a-zß-ÿā-ž]+(?:-[A-ZÀ-Þ][a-zß-ÿā-ž]+)?"
HONORIFIC = r"(?:Mr|Mrs|Ms|Miss|Mx|Dr|Prof|Sister|Mme|Madame|Monsieur)\.? (?:[A-Z]\.? )?"
SURNAME = rf" (?:[A-Z]\. |(?:van|von|de|der|la|al|bin) ){{0,2}}{WORD}"
NAME = rf"(?:{HONORIFIC}{WORD}(?:{SURNAME})?|{WORD}{SURNAME})"
ADDRESSED = re.compile(rf"\b(?=(?:Mrs?|Mme|Madame|Monsieur)\b){NAME}")
INTRODUCED = re.compile(
    r"((?i:\b(?:contact(?: person| name)?|contactez|call|ring|e-?mail|phone|ask for|attn\.?|attention of|recruiter"
    r"|(?:speak|talk|write|reach out|chat|in touch) (?:to|with)|hiring manager|(?:regards|sincerely),?"
    r"|(?:cv|r[eé]sum[eé]|applications?|letter|questions|[ei]nquiries)s? to)(?: is)?(?: ?:\s| ))|(?i:\b(?:regards|sincerely),?\n))"
    rf"({NAME}|{WORD}(?= (?:on|at) (?:\[|\*))|(?<=: )[A-Z]{{2,}} [A-Z]{{2,}}(?=,? (?:\[removed|\(?\d)))"
)
BESIDE_A_DETAIL = re.compile(
    rf"(?<![A-Za-z])(?<!of )(?<!the )(?!(?:Call|Ring|Email|Contact) )({NAME})(?=(?: (?:on|at|via) |,? \(| <)\[removed)"
)
NOT_A_PERSON = re.compile(
    r"\b(?:Cent(?:er|re)s?|Management|Managers?|Marketing|Campaigns?|Resources|Services?|Systems?|Team|Office|Department"
    r"|Support|Sales|Details|Information|Security|Handling|Etiquette|Skills|Us|Microsoft|Google|Adobe|Outlook|Tracing"
    r"|Engineering|Science|Data|Design|Experience|Lens(?:es)?|Administration|Automation|Development|Analytics|Care"
    r"|Accounts|Leads|Customers|Clients|\w+(?:tions?|ology))\b"
)


def without_contacts(text: str) -> str:
    mailboxes = {_letters(found[1]) for found in EMAIL.finditer(text)} if MAIL.search(text) else ()
    text = EMAIL.sub(REMOVED, text) if mailboxes else text
    text = PHONE.sub(REMOVED, ANNOUNCED_PHONE.sub(rf"\1\2\3{REMOVED}", text))
    names = {found[2] for found in INTRODUCED.finditer(text)} | set(ADDRESSED.findall(text))
    if REMOVED in text:
        names.update(BESIDE_A_DETAIL.findall(text))
        names.update(name for name in re.findall(rf"\b(?=({NAME}))", text) if _owns_one_of(mailboxes, name))
    text = STREET.sub(REMOVED, LINK.sub(REMOVED, text))
    people = sorted((name for name in names if not NOT_A_PERSON.search(name)), key=lambda name: (-len(name), name))
    text = re.sub(rf"\b(?:{'|'.join(map(re.escape, people))})\b", REMOVED, text) if people else text
    return LOCAL_PHONE.sub(rf"\1{REMOVED}", text)


def _letters(words: str) -> str:
    return re.sub(r"[\W\d_]", "", unicodedata.normalize("NFKD", words.casefold()))


def _owns_one_of(mailboxes: Collection[str], name: str) -> bool:
    first, *_, last = map(_letters, name.split())
    return any(
        box in mailboxes for box in (first + last, first[0] + last, last + first[0], first + last[0], last + first)
    )
