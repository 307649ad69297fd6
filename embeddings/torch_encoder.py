"""Any sentence-transformers model, by name or from a folder; on a GPU where there is one."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from ..errors import EncoderError


class TorchEncoder:
    def __init__(self, name: str) -> None:
        try:
            from sentence_transformers import SentenceTransformer  # pyright: ignore[reportMissingImports]
        except ImportError as error:
            raise EncoderError(
                f'The encoder "{name}" needs sentence-transformers. Nothing was changed.\n'
                'In the competrace folder, run: pip install ".[torch]"'
            ) from error
        try:
            self._model = SentenceTransformer(name)
        except Exception as error:
            raise EncoderError(
                f'The encoder "{name}" is not a model folder and could not be downloaded. Nothing was changed.\n'
                "Check the name, or download its files from huggingface.co into a folder and give that to --encoder."
            ) from error

    def encode(self, texts: Sequence[str]) -> Iterator[NDArray[np.float32]]:
        yield from np.asarray(self._model.encode(list(texts), show_progress_bar=False), dtype=np.float32)
