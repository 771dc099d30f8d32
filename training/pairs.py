"""The training text: invented projects, each problem in the words of two authors."""

from pathlib import Path
from typing import NamedTuple

from floodmark.triage.problems import Problem


class Pair(NamedTuple):
    component: str
    filed: Problem
    reported: Problem


def read(path: Path) -> list[Pair]:
    """`# component`, then `P title | statement` for each problem, followed by `R title | evidence`."""
    pairs = []
    for block in f"\n{path.read_text(encoding='utf-8')}".split("\n# ")[1:]:
        component, *lines = filter(None, block.split("\n"))
        if [line[:2] for line in lines] != ["P ", "R "] * (len(lines) // 2):
            raise ValueError(f"{path}: the lines of {component} are not P and R in turn")
        problems = [Problem(*line[2:].split(" | ", 1)) for line in lines]
        pairs += [Pair(component, *two) for two in zip(problems[::2], problems[1::2], strict=True)]
    return pairs


def projects(purpose: str) -> list[list[Pair]]:
    """The comparer has projects of its own. On text that the encoder has seen, it would learn to be too sure."""
    return [read(path) for path in sorted((Path(__file__).parent / "pairs" / purpose).glob("*.txt"))]
