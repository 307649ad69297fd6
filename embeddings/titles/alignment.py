"""Step 7: a small network from a title's vector into the graph's space."""

import torch
from torch.nn.functional import mse_loss, normalize

from ..torch_encoder import device
from .occupations import Floats

HIDDEN, BATCH, STEPS = 512, 256, 600


def align(titles: Floats, nodes: Floats, seed: int) -> dict[str, torch.Tensor]:
    """The weights of an MLP whose unit outputs lie near the given nodes, by mean squared error."""
    torch.manual_seed(seed)
    inputs, outputs = torch.tensor(titles, device=device()), torch.tensor(nodes, device=device())
    network = _network(inputs.shape[1], outputs.shape[1]).to(device())
    optimiser = torch.optim.AdamW(network.parameters(), 2e-3)
    for batch in torch.randint(len(inputs), (min(STEPS, 2 * len(inputs)), min(BATCH, len(inputs)))):
        mse_loss(normalize(network(inputs[batch])), outputs[batch]).backward()
        optimiser.step()
        optimiser.zero_grad()
    return network.cpu().state_dict()


def into_graph(weights: dict[str, torch.Tensor], titles: Floats) -> Floats:
    network = _network(titles.shape[1], len(weights["3.bias"]))
    network.load_state_dict(weights)
    return normalize(network.eval()(torch.tensor(titles))).detach().numpy()


def _network(inputs: int, outputs: int) -> torch.nn.Sequential:
    layers = (torch.nn.Linear(inputs, HIDDEN), torch.nn.ReLU(), torch.nn.Dropout(0.2), torch.nn.Linear(HIDDEN, outputs))
    return torch.nn.Sequential(*layers)
