"""Adapt the model to tell a problem from its neighbours, by low-rank changes (LoRA) that are small enough to ship."""

import random
from collections.abc import Iterator, Sequence

import numpy
import torch
from torch import Tensor, nn
from torch.nn import functional
from tqdm import tqdm
from transformers import AutoModel, AutoTokenizer

import pairs
from floodmark.triage.matching import MODEL
from floodmark.triage.model import MOST_TOKENS, WEIGHTS
from floodmark.triage.problems import Problem

RANK, FIRST_ADAPTED_LAYER, TOKEN_WIDTH = 8, 3, 192
COMPONENTS_A_BATCH, LEARNING_RATE, TITLE_ONLY = 4, 1.2e-3, 0.05


class Adapted(nn.Module):
    def __init__(self, frozen: nn.Linear) -> None:
        super().__init__()
        self.frozen = frozen
        self.down = nn.Parameter(torch.randn(frozen.in_features, RANK) / frozen.in_features**0.5)
        self.up = nn.Parameter(torch.zeros(RANK, frozen.out_features))

    def forward(self, inputs: Tensor) -> Tensor:
        return self.frozen(inputs) + inputs @ self.down @ self.up


class Model(nn.Module):
    def __init__(self, sample: Sequence[Problem]) -> None:
        super().__init__()
        self.tokenizer = AutoTokenizer.from_pretrained(MODEL)
        self.base = AutoModel.from_pretrained(MODEL).eval().requires_grad_(False)
        for block in self.base.encoder.layer[FIRST_ADAPTED_LAYER:]:
            for name, layer in list(block.named_modules()):
                if isinstance(layer, nn.Linear) and not name.endswith(".k"):
                    block.set_submodule(name, Adapted(layer))
        with torch.no_grad():
            states = torch.cat(self.states(sample))
        axes = torch.linalg.svd(states - states.mean(0), full_matrices=False).Vh
        self.projection = nn.Parameter(axes[:TOKEN_WIDTH].T.clone())
        self.importance = nn.Parameter(torch.zeros(states.shape[1]))
        self.thresholds = nn.Parameter(torch.tensor([0.5, 0.5]))

    def states(self, problems: Sequence[Problem]) -> list[Tensor]:
        """Texts of like length run together, since padding costs as much as text."""
        order = sorted(range(len(problems)), key=lambda at: len(problems[at].text))
        found: dict[int, Tensor] = {}
        for start in range(0, len(order), 10):
            chunk = order[start : start + 10]
            texts = [problems[at].text for at in chunk]
            inputs = self.tokenizer(texts, padding=True, truncation=True, max_length=MOST_TOKENS, return_tensors="pt")
            outputs = self.base(**inputs).last_hidden_state
            found |= {at: row[mask > 0] for at, row, mask in zip(chunk, outputs, inputs.attention_mask, strict=True)}
        return [found[at] for at in range(len(problems))]

    def forward(self, reported: Sequence[Problem], filed: Sequence[Problem]) -> Tensor:
        """The loss of two scores: the cosine of whole texts, and how well each token finds a counterpart."""
        states, count = self.states([*reported, *filed]), len(reported)
        whole = functional.normalize(torch.stack([text.mean(0) for text in states]), dim=1)
        padded = nn.utils.rnn.pad_sequence([text[1:-1] for text in states], batch_first=True)
        tokens = functional.normalize(padded @ self.projection, dim=2)
        shares = (padded @ self.importance).masked_fill(~padded.any(2), -torch.inf).softmax(1)
        cosines = torch.einsum("rid,fjd->rfij", tokens[:count], tokens[count:])
        forth = (cosines.max(3).values * shares[:count, None]).sum(2)
        back = (cosines.max(2).values * shares[None, count:]).sum(2)
        by_whole = loss(20 * (whole[:count] @ whole[count:].T - self.thresholds[0]))
        return by_whole + loss(30 * ((forth + back) / 2 - self.thresholds[1]))


def loss(scores: Tensor) -> Tensor:
    """A report's own record must come first and score above zero, and every other below it."""
    own = torch.arange(len(scores))
    ranking = functional.cross_entropy(scores, own) + functional.cross_entropy(scores.T, own)
    others = scores.masked_fill(own[:, None] == own, -torch.inf).logsumexp(1)
    return ranking + (functional.softplus(-scores.diag()) + functional.softplus(others)).mean()


def batches(project: list[pairs.Pair]) -> Iterator[list[pairs.Pair]]:
    """Whole components, so that each problem meets those that it is most easily taken for."""
    components = sorted({pair.component for pair in project})
    random.shuffle(components)
    for start in range(0, len(components), COMPONENTS_A_BATCH):
        yield [pair for pair in project if pair.component in components[start : start + COMPONENTS_A_BATCH]]


def save(model: Model) -> None:
    arrays = {"projection": model.projection, "importance": model.importance}
    for name, layer in model.base.named_modules():
        if isinstance(layer, Adapted):
            arrays |= {f"{name}.down": layer.down, f"{name}.up": layer.up}
    numpy.savez(WEIGHTS / "encoder.npz", **{name: array.detach().half().numpy() for name, array in arrays.items()})


def main() -> None:
    random.seed(0)
    torch.manual_seed(0)
    projects = pairs.projects("encoder")
    steps = [batch for project in projects for batch in batches(project)]
    random.shuffle(steps)
    model = Model([problem for project in projects for pair in project[::40] for problem in pair[1:]])
    optimizer = torch.optim.Adam([weights for weights in model.parameters() if weights.requires_grad])
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, LEARNING_RATE, len(steps), pct_start=0.1, anneal_strategy="linear"
    )
    for batch in tqdm(steps):
        reported = [Problem(p.reported.title, "") if random.random() < TITLE_ONLY else p.reported for p in batch]
        optimizer.zero_grad()
        model(reported, [pair.filed for pair in batch]).backward()
        optimizer.step()
        schedule.step()
    save(model)


if __name__ == "__main__":
    main()
