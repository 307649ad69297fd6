"""How a text is worded: TF-IDF over its words, marks and pairs of them, with every number read as 0."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from ..titles.occupations import Arrays
from ..titles.wording import Terms

TOKEN = re.compile(r"\w{1,40}|[^\w\s]")
PLAIN_QUOTES = str.maketrans("‘’“”", "''\"\"")
MAX_TERMS = 50_000


def terms_of(text: str) -> set[str]:
    tokens = TOKEN.findall(re.sub(r"\d+", "0", text.lower().translate(PLAIN_QUOTES)))
    return {*tokens, *map(" ".join, pairwise(tokens))}


def fit_phrasing(texts: Sequence[str]) -> Terms:
    """A term that only one text uses is dropped, so that a held-out text is as strange as a new one."""
    uses = Counter(term for text in texts for term in sorted(terms_of(text)))
    shared = {
        term: 1 + np.log((1 + len(texts)) / (1 + count)) for term, count in uses.most_common(MAX_TERMS) if count > 1
    }
    return Terms(terms_of, shared)


def terms_as_arrays(terms: Terms) -> Arrays:
    joined = "\n".join(terms.weights).encode()
    return {"terms": np.frombuffer(joined, dtype=np.uint8), "rarity": np.array([*terms.weights.values()])}


def weights_in(arrays: Arrays) -> dict[str, float]:
    return dict(zip(arrays["terms"].tobytes().decode().split("\n"), arrays["rarity"].tolist()))


def sparse_as_arrays(name: str, matrix: csr_array) -> Arrays:
    parts = {"values": matrix.data.astype(np.float32), "columns": matrix.indices, "starts": matrix.indptr}
    return {f"{name}_{part}": values for part, values in parts.items()}


def sparse_in(arrays: Arrays, name: str, width: int) -> csr_array:
    values, columns, starts = (arrays[f"{name}_{part}"] for part in ("values", "columns", "starts"))
    matrix = csr_array((values, columns, starts), shape=(len(starts) - 1, width))
    matrix.check_format()
    return matrix
