"""The encoder that the title commands use."""

from typing import NamedTuple

from ...embeddings.vectors import Vectors
from ..reader import Reader


class TitleEncoder(NamedTuple):
    """`asked` is for what a user types, which the web app does not keep; `public` is for the taxonomies' text."""

    asked: Vectors
    public: Vectors


def title_encoder(reader: Reader, model: str | None = None) -> TitleEncoder:
    return TitleEncoder(reader.vectors, reader.public_vectors)
