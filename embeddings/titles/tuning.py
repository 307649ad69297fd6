"""Step 3: fine-tunes a sentence encoder, so that the cosine of two titles is the score of their pair."""

from collections.abc import Sequence

import numpy as np
import torch
from sentence_transformers import SentenceTransformer
from sentence_transformers.util import batch_to_device
from torch.nn.functional import cross_entropy, mse_loss, normalize

from ...store.progress import Progress
from .occupations import Floats
from .pairs import BANDS, Pairs, band_of
from .recipe import Recipe

TASK = "Fine-tuning the encoder"
PAIRS_PER_STEP = 48
LEARNING_RATE, WARM_UP = 1e-4, 0.1
OWN_JOB_WEIGHT, OWN_JOB_TEMPERATURE = 0.01, 0.05
LENGTH_GROUPS = 3


def fine_tune(
    model: SentenceTransformer,
    titles: Sequence[str],
    jobs: np.ndarray,
    vectors: Floats,
    pairs: Pairs,
    recipe: Recipe,
    progress: Progress,
) -> None:
    """Beside the cosine loss, each title must pick its own job's summary, which keeps near jobs apart.

    Every step draws evenly from the bands. Only the jobs of the given pairs are seen.
    """
    torch.manual_seed(recipe.seed)
    generator = np.random.default_rng(recipe.seed)
    seen, own = np.unique(jobs[np.stack([pairs.anchors, pairs.samples])], return_inverse=True)
    summaries = torch.tensor(vectors[seen], device=model.device)
    bands = band_of(pairs.scores)
    chances = 1 / np.bincount(bands, minlength=len(BANDS))[bands]
    steps = max(2, recipe.text_epochs * len(bands) // PAIRS_PER_STEP)
    for name, parameter in model.named_parameters():
        parameter.requires_grad = "word_embeddings" not in name
    optimiser = torch.optim.AdamW([own for own in model.parameters() if own.requires_grad], LEARNING_RATE, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / (WARM_UP * steps), (steps - step) / steps)
    )
    model.train()
    for step, batch in enumerate(generator.choice(len(bands), (steps, PAIRS_PER_STEP), p=chances / chances.sum())):
        progress(TASK, step, steps)
        encoded = _encode(model, [titles[int(number)] for number in (*pairs.anchors[batch], *pairs.samples[batch])])
        anchors, samples = encoded.chunk(2)
        loss = mse_loss((anchors * samples).sum(dim=1), torch.tensor(pairs.scores[batch], device=model.device))
        if encoded.shape[1] == summaries.shape[1]:
            answers = torch.tensor(own[:, batch].ravel(), device=model.device)
            loss += OWN_JOB_WEIGHT * cross_entropy(encoded @ summaries.T / OWN_JOB_TEMPERATURE, answers)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1)
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()
    model.eval()
    progress(TASK, steps, steps)


def _encode(model: SentenceTransformer, titles: list[str]) -> torch.Tensor:
    """In groups of like length, since padding would double the work."""
    order = np.argsort(list(map(len, titles)), kind="stable")
    groups = (model.preprocess([titles[place] for place in group]) for group in np.array_split(order, LENGTH_GROUPS))
    encoded = torch.cat([model(batch_to_device(group, model.device))["sentence_embedding"] for group in groups])
    return normalize(encoded[np.argsort(order)])
