"""Step 6: vectors for the nodes of the job-skill graph, learnt by predicting its edges."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits, normalize
from torch_geometric.nn import ComplEx, RGCNConv

from ...store.progress import Progress
from ..torch_encoder import device
from .occupations import Floats
from .recipe import Recipe

RELATIONS = 2
RGCN_STEPS_PER_EPOCH, COMPLEX_BATCH = 4, 512
SHARPNESS, MIDPOINT = 8.0, 0.5


class Triples(NamedTuple):
    """Relation 0 leads from a job to a skill, and 1 from a skill to its parent. A triple weighs as much as it is specific."""

    heads: np.ndarray
    relations: np.ndarray
    tails: np.ndarray
    weights: Floats


def _batches(count: int, size: int, task: str, recipe: Recipe, progress: Progress) -> Iterator[torch.Tensor]:
    for epoch in range(recipe.graph_epochs):
        progress(task, epoch, recipe.graph_epochs)
        yield from torch.randperm(count).split(size)
    progress(task, recipe.graph_epochs, recipe.graph_epochs)


def _descend(optimiser: torch.optim.Optimizer, true: torch.Tensor, false: torch.Tensor, weights: torch.Tensor) -> None:
    loss = binary_cross_entropy_with_logits(true, torch.ones_like(true), weights)
    (loss + binary_cross_entropy_with_logits(false, torch.zeros_like(false), weights)).backward()
    optimiser.step()
    optimiser.zero_grad()


def rgcn(features: Floats, triples: Triples, recipe: Recipe, progress: Progress) -> Floats:
    """Two relational convolutions over the nodes' text vectors, along each edge and against it."""
    torch.manual_seed(recipe.seed)
    heads, relations, tails, weights = (torch.tensor(values, device=device()) for values in triples)
    edges = torch.stack([torch.cat([heads, tails]), torch.cat([tails, heads])])
    kinds = torch.cat([relations, relations + RELATIONS])
    inputs, size = torch.tensor(features, device=device()), recipe.graph_size
    layers = torch.nn.ModuleList(
        [torch.nn.Linear(inputs.shape[1], size), *(RGCNConv(size, size, 2 * RELATIONS) for _ in range(2))]
    ).to(device())

    def embed() -> torch.Tensor:
        return normalize(layers[2](layers[1](layers[0](inputs), edges, kinds).relu(), edges, kinds))

    optimiser = torch.optim.Adam(layers.parameters(), 3e-3)
    for batch in _batches(len(heads), -(-len(heads) // RGCN_STEPS_PER_EPOCH), "Training R-GCN", recipe, progress):
        nodes = embed()
        starts = nodes.index_select(0, heads[batch])
        true, false = (
            SHARPNESS * ((starts * nodes.index_select(0, ends)).sum(dim=1) - MIDPOINT)
            for ends in (tails[batch], tails[torch.randint(len(tails), batch.shape)])
        )
        _descend(optimiser, true, false, weights[batch])
    return embed().detach().cpu().numpy()


def complex_(features: Floats, triples: Triples, recipe: Recipe, progress: Progress) -> Floats:
    """ComplEx, which knows the edges alone. A node's vector is its real part beside its imaginary part."""
    torch.manual_seed(recipe.seed)
    heads, relations, tails, weights = (torch.tensor(values, device=device()) for values in triples)
    model = ComplEx(len(features), RELATIONS, recipe.graph_size // 2).to(device())
    optimiser = torch.optim.Adam(model.parameters(), 1e-2)
    for batch in _batches(len(heads), COMPLEX_BATCH, "Training ComplEx", recipe, progress):
        true = (heads[batch], relations[batch], tails[batch])
        _descend(optimiser, model(*true), model(*model.random_sample(*true)), weights[batch])
    return normalize(torch.cat([model.node_emb.weight, model.node_emb_im.weight], dim=1)).detach().cpu().numpy()


GRAPH_MODELS = {"rgcn": rgcn, "complex": complex_}
