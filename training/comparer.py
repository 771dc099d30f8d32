"""Train the comparer on what the adapted encoder makes of projects that it has not seen."""

import random
from collections.abc import Iterator

import numpy
import torch
from torch import Tensor, nn
from tqdm import tqdm

import pairs
from floodmark.triage.comparer import Signs, network
from floodmark.triage.embeddings import Encoder
from floodmark.triage.matching import MODEL, NEAREST, shortlist
from floodmark.triage.model import WEIGHTS
from floodmark.triage.problems import Problem
from floodmark.triage.terms import Index

NETWORKS, EPOCHS, BATCH, LEARNING_RATE = 4, 6, 64, 6e-3
# How many of a project's records are filed. Young projects have few neighbours to compare with.
POOL_SIZES = (90, 75, 75, 60, 40, 20, 10, 10, 5, 5, 5, 3, 3, 3, 2, 2, 1, 1, 1, 1)
Example = tuple[list[Signs], int]
"""The nearest records, and which of them is the same problem: NEAREST if none is."""


def examples(encoder: Encoder, project: list[pairs.Pair]) -> Iterator[Example]:
    """Some of the problems are filed. Their rewordings are tried, and so are their components' other problems."""
    for size in POOL_SIZES:
        chosen = random.sample(project, size)
        components = {pair.component for pair in chosen}
        unfiled = [pair for pair in project if pair.component in components and pair not in chosen]
        count = min(4 * size, len(unfiled))  # more where few are filed, since those are the easiest to mistake
        pool = [pair.filed for pair in chosen]
        index = Index([problem.text for problem in pool])
        for pair in [*chosen[: 2 * count], *random.sample(unfiled, count)]:
            kinds = [pair.reported, Problem(pair.reported.title, "")]
            candidate = random.choices(kinds, [12, 1])[0]
            if pair not in chosen and random.random() < 0.15:  # like style must not pass for the same problem
                candidate = pair.filed
            _, signs = shortlist(encoder, candidate, pool, index.cosines(candidate.text))
            nearest = [chosen[at] for at in signs]
            yield list(signs.values()), nearest.index(pair) if pair in nearest else NEAREST


def stacked(found: list[Signs]) -> Signs:
    """Short texts are padded with tokens that have no share."""

    def padded(arrays: list[numpy.ndarray]) -> Tensor:
        return nn.utils.rnn.pad_sequence([torch.from_numpy(array) for array in arrays], batch_first=True)

    return Signs(
        *(
            padded([array.T for array in arrays]).mT if name.endswith("shares") else padded(list(arrays))
            for name, arrays in zip(Signs._fields, zip(*found, strict=True), strict=True)
        )
    )


def loss(weights: dict[str, Tensor], batch: list[Example]) -> Tensor:
    """The nearest records compete with "none of them", which scores 0."""
    scores = network(weights, stacked([signs for nearest, _ in batch for signs in nearest]))
    rows = scores.split([len(nearest) for nearest, _ in batch])
    table = torch.stack([nn.functional.pad(row, (0, NEAREST - len(row)), value=-torch.inf) for row in rows])
    return nn.functional.cross_entropy(nn.functional.pad(table, (0, 1)), torch.tensor([right for _, right in batch]))


def train(data: list[Example]) -> dict[str, Tensor]:
    inputs = {
        layer: torch.from_numpy(numpy.vstack([getattr(nearest[0], part) for nearest, _ in data]))
        for layer, part in (("whole", "whole"), ("candidate_1", "candidate"), ("record_1", "record"))
    }
    layers = {name: nn.Linear(seen.shape[1], 32) for name, seen in inputs.items()} | {"out": nn.Linear(32, 1)}
    for side in ("candidate", "record"):
        layers |= {f"{side}_2": nn.Linear(32, 16), f"{side}_3": nn.Linear(32, 32)}
    spreads = {name: (seen.mean(0), seen.std(0)) for name, seen in inputs.items()}

    def weights() -> dict[str, Tensor]:
        """With the scaling of the inputs folded in."""
        found = {}
        for name, layer in layers.items():
            mean, spread = spreads.get(name, (torch.zeros(layer.in_features), torch.ones(layer.in_features)))
            found[name] = (layer.weight / spread).T
            found[f"{name}_bias"] = layer.bias - mean @ found[name]
        return found

    epochs = [random.sample(data, len(data)) for _ in range(EPOCHS)]
    steps = [epoch[start : start + BATCH] for epoch in epochs for start in range(0, len(data), BATCH)]
    optimizer = torch.optim.AdamW(nn.ModuleDict(layers).parameters(), weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, LEARNING_RATE, len(steps))
    for batch in tqdm(steps):
        optimizer.zero_grad()
        loss(weights(), batch).backward()
        optimizer.step()
        schedule.step()
    return weights()


def main() -> None:
    random.seed(0)
    torch.manual_seed(0)
    encoder = Encoder(MODEL)
    data = [one for project in tqdm(pairs.projects("comparer")) for one in examples(encoder, project)]
    trained = [train(data) for _ in range(NETWORKS)]
    arrays = {name: torch.stack([one[name] for one in trained]).detach().numpy() for name in trained[0]}
    numpy.savez(WEIGHTS / "comparer.npz", **arrays)


if __name__ == "__main__":
    main()
