"""How well, and how fast, triage finds duplicates: `nox -s bench -- triage [--embeddings]`."""

import json
import sys
from pathlib import Path

import rig
from tabulate import tabulate

from floodmark.records import metadata
from floodmark.triage.matching import MODEL, Matcher
from floodmark.triage.problems import Problem, problem_of

EMBEDDINGS = "--embeddings" in sys.argv


def share(outcomes):
    return f"{sum(outcomes)} of {len(outcomes)} ({sum(outcomes) / len(outcomes):.0%})"


def cases(name):
    with open(Path(__file__).with_name("triage_cases") / f"{name}.jsonl", encoding="utf-8") as stream:
        return [json.loads(line) for line in stream]


def accuracy(name, encoder):
    """Every filed problem is open. Each candidate is tried alone against all of them."""
    found = cases(name)
    matcher = Matcher([Problem(*case["filed"].values()) for case in found], encoder)
    reworded, different = (
        [matcher.nearest(Problem(*case[kind].values())) for case in found] for kind in ("rewording", "different")
    )
    caught = [[m.position for m in near if m.is_same][:1] == [n] for n, near in enumerate(reworded)]
    named = [
        yes or [m.position for m in near if m.is_near][:1] == [n]
        for n, (yes, near) in enumerate(zip(caught, reworded, strict=True))
    ]
    yield f"{name}: rewordings caught", share(caught)
    yield f"{name}: caught, or named as closest_prop", share(named)
    yield (
        f"{name}: among those shown to a judge",
        share([n in [m.position for m in near] for n, near in enumerate(reworded)]),
    )
    yield f"{name}: different problems let through", share([not any(m.is_same for m in near) for near in different])


def alone(name, encoder):
    """As in a young project: the case's own problem is all that is filed, so nothing shows what a component shares."""
    for kind, measure in (("rewording", "caught"), ("different", "let through")):
        matches = (
            Matcher([Problem(*case["filed"].values())], encoder).nearest(Problem(*case[kind].values()))
            for case in cases(name)
        )
        outcomes = [any(match.is_same for match in near) == (kind == "rewording") for near in matches]
        yield f"{name}, one record filed: {measure}", share(outcomes)


def false_duplicates(repo, encoder):
    texts = [path.read_bytes() for path in sorted(repo.glob(".decisions/*.md"))]
    problems = [problem_of(metadata.extract(text).title, text.decode()) for text in texts]
    others = (Matcher(problems[:n] + problems[n + 1 :], encoder).nearest(one) for n, one in enumerate(problems))
    return "phoenix: false duplicates", share([any(match.is_same for match in near) for near in others])


def batching(folder):
    repo = rig.series(folder, 1000)
    blocks = ["Title: {title}\nEvidence: {evidence}\n".format(**case["rewording"]) for case in cases("tuning")[:20]]
    command = [*rig.FLOODMARK, "triage", *(["--embeddings"] if EMBEDDINGS else [])]
    times = rig.medians({n: lambda n=n: rig.once(command, repo, "\n".join(blocks[:n])) for n in (1, 20)}, 3)
    one, twenty = times[1].seconds, times[20].seconds
    return "20 candidates against 1, on 1,000 records", f"{twenty:.2f} s against {one:.2f} s ({twenty / one:.1f} times)"


def main():
    encoder = None
    if EMBEDDINGS:
        from floodmark.triage.embeddings import Encoder

        encoder = Encoder(MODEL)
    sets = ("held_out", "held_out_2", "tuning")
    rows = [row for name in sets for measure in (accuracy, alone) for row in measure(name, encoder)]
    with rig.scratch() as folder:
        rows += [false_duplicates(repo, encoder)] if (repo := rig.phoenix(folder)) else []
        rows.append(batching(folder))
    print(tabulate(rows, ["measure", "embeddings" if EMBEDDINGS else "terms"], "github"))


if __name__ == "__main__":
    main()
