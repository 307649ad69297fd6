"""Step 0: a job's description without its boilerplate."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from ...errors import EncoderError

WORDS = 110
SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\s*[\n•]\s*")
SHORTEST_SENTENCE = 4
BOILERPLATE_TITLES = 3
BART_TOKENS, BART_BATCH = 1024, 4


def is_short(text: str) -> bool:
    return len(text.split()) <= WORDS


def extract(texts: Sequence[str], titles: Sequence[str]) -> list[str]:
    """The opening words of each text, less the sentences that are said of several different titles."""
    split = [SENTENCE_END.split(text) for text in texts]
    said_of: dict[str, set[str]] = defaultdict(set)
    for sentences, title in zip(split, titles):
        for sentence in sentences:
            said_of[sentence].add(title)

    def shorten(sentences: list[str]) -> str:
        own = (
            one for one in sentences if len(said_of[one]) < BOILERPLATE_TITLES and len(one.split()) >= SHORTEST_SENTENCE
        )
        return " ".join((" ".join(own) or " ".join(sentences)).split()[:WORDS])

    return [text if is_short(text) else shorten(sentences) for text, sentences in zip(texts, split)]


def abstract(texts: Sequence[str], name: str) -> Iterator[str]:
    """Summaries written by BART or another sequence-to-sequence model, greedily, so that they can be repeated."""
    import torch
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer
    from transformers.utils import logging

    from ..torch_encoder import device

    logging.disable_progress_bar()
    try:
        tokenizer = AutoTokenizer.from_pretrained(name)
        model = AutoModelForSeq2SeqLM.from_pretrained(name, use_safetensors=True).to(device()).eval()
    except (OSError, ValueError) as error:
        raise EncoderError(
            f'The summariser "{name}" is not a model folder and could not be downloaded.\n'
            "Check the name, or add --summariser extract, which needs no model."
        ) from error
    for start in range(0, len(texts), BART_BATCH):
        batch = list(texts[start : start + BART_BATCH])
        tokens = tokenizer(batch, max_length=BART_TOKENS, truncation=True, padding=True, return_tensors="pt")
        with torch.inference_mode():
            written = model.generate(
                **tokens.to(device()),
                num_beams=1,
                do_sample=False,
                early_stopping=False,
                length_penalty=1.0,
                min_length=40,
                max_length=130,
            )
        yield from tokenizer.batch_decode(written, skip_special_tokens=True)
