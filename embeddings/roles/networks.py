"""The paper's five networks, over frozen word vectors. A document is the rows of its words; row 0 is all zeros."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch  # pyright: ignore[reportMissingImports]
from torch import Tensor, nn  # pyright: ignore[reportMissingImports]

from .recipe import RECURRENT

WINDOW = 2


class Shape(NamedTuple):
    hidden: int
    layers: int
    dropout: float


class Document(NamedTuple):
    """For a graph network, `rows` has each word once, and `edges` (2 by n) joins places in it."""

    rows: np.ndarray
    edges: np.ndarray


def co_occurrence(words: Sequence[str]) -> tuple[list[str], np.ndarray]:
    """The different words, and an unweighted edge each way between those that stand within two places of each other."""
    nodes = {word: number for number, word in enumerate(dict.fromkeys(words))}
    near = {(nodes[a], nodes[b]) for step in range(1, WINDOW + 1) for a, b in zip(words, words[step:]) if a != b}
    return list(nodes), np.array(sorted(near | {(b, a) for a, b in near}), dtype=np.int64).reshape(-1, 2).T


class Network(nn.Module):
    table: Tensor

    def __init__(self, table: np.ndarray, shape: Shape, roles: int) -> None:
        super().__init__()
        self.register_buffer("table", torch.tensor(table, dtype=torch.float32), persistent=False)
        self.dropout, self.head = nn.Dropout(shape.dropout), nn.Linear(shape.hidden, roles)

    def tensor(self, values: np.ndarray) -> Tensor:
        return torch.as_tensor(values, device=self.table.device)

    def multiplications(self, document: Document) -> int:
        """Every weight matrix but the head's is applied once to each word or node."""
        per_word = sum(weights.numel() for weights in self.parameters() if weights.dim() == 2)
        return (per_word - self.head.weight.numel()) * len(document.rows) + self.head.weight.numel()


class Recurrent(Network):
    def __init__(self, method: str, table: np.ndarray, shape: Shape, roles: int) -> None:
        super().__init__(table, shape, roles)
        cell = {"rnn": nn.RNN, "lstm": nn.LSTM, "gru": nn.GRU}[method]
        between = shape.dropout if shape.layers > 1 else 0.0
        self.cell = cell(table.shape[1], shape.hidden, shape.layers, batch_first=True, dropout=between)

    def forward(self, documents: Sequence[Document]) -> Tensor:
        """The state is read at a document's last word, so that the padding after it changes nothing."""
        lengths = np.array([len(document.rows) for document in documents])
        padded = np.zeros((len(documents), lengths.max()), dtype=np.int64)
        padded[np.arange(lengths.max()) < lengths[:, None]] = np.concatenate([one.rows for one in documents])
        states, _ = self.cell(self.table[self.tensor(padded)])
        return self.head(self.dropout(states[self.tensor(np.arange(len(lengths))), self.tensor(lengths - 1)]))


class Convolutional(Network):
    def __init__(self, method: str, table: np.ndarray, shape: Shape, roles: int) -> None:
        from torch_geometric.nn import GCNConv, GraphConv, MeanAggregation  # pyright: ignore[reportMissingImports]

        super().__init__(table, shape, roles)
        layer = GCNConv if method == "gcn" else GraphConv
        inputs = [table.shape[1], *[shape.hidden] * (shape.layers - 1)]
        self.layers, self.pool = nn.ModuleList(layer(size, shape.hidden) for size in inputs), MeanAggregation()
        # GCN passes its output along the edges and along a loop at each node; GraphConv passes its input.
        self._loops, self._passed = (1, shape.hidden * shape.layers) if method == "gcn" else (0, sum(inputs))

    def forward(self, documents: Sequence[Document]) -> Tensor:
        sizes = np.array([len(document.rows) for document in documents])
        starts = np.cumsum(sizes) - sizes
        edges = self.tensor(np.hstack([document.edges + start for document, start in zip(documents, starts)]))
        nodes = self.table[self.tensor(np.concatenate([document.rows for document in documents]))]
        for layer in self.layers:
            nodes = nn.functional.elu(layer(nodes, edges))
        return self.head(self.dropout(self.pool(nodes, self.tensor(np.arange(len(sizes)).repeat(sizes)))))

    def multiplications(self, document: Document) -> int:
        messages = document.edges.shape[1] + self._loops * len(document.rows)
        return super().multiplications(document) + messages * self._passed


def build(method: str, table: np.ndarray, shape: Shape, roles: int) -> Network:
    """On a GPU where there is one."""
    network = (Recurrent if method in RECURRENT else Convolutional)(method, table, shape, roles)
    return network.to("cuda" if torch.cuda.is_available() else "mps" if torch.backends.mps.is_available() else "cpu")
