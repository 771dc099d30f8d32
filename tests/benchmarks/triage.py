"""How seldom triage stops a different problem, and how often it finds the right record.

`nox -s bench -- triage [--embeddings]`. People's reports are read from `duplicates/` in the corpora folder: a sample of
GitBugs (Avinash Patil, arXiv:2504.09651, CC BY 4.0), in which Hadoop's and SeaMonkey's maintainers linked the duplicates.
"""

import json
import random
import sys
import zlib
from pathlib import Path
from typing import NamedTuple

import rig
from tabulate import tabulate

from floodmark.proposals.triage.candidates import Problem, problem_of
from floodmark.proposals.triage.similarity import Matcher
from floodmark.records import metadata

EMBEDDINGS = "--embeddings" in sys.argv
SIZES = (1, 8, 30, "all")
LISTED = 3
MOST_WRONG, FEWEST_FOUND = 0.02, 0.85


class Trial(NamedTuple):
    candidate: Problem
    filed: list[Problem]
    twin: Problem | None
    """The filed problem that it repeats, if any."""
    was_seen: bool
    """It was looked at while the rules were chosen."""


class Result(NamedTuple):
    trial: Trial
    stopped_by: Problem | None
    listed: list[Problem]

    @property
    def is_wrong(self):
        return self.stopped_by not in (None, self.trial.twin)

    @property
    def is_caught(self):
        return self.stopped_by == self.trial.twin

    @property
    def is_found(self):
        return self.is_caught or (self.stopped_by is None and self.trial.twin in self.listed)


def rows_of(path):
    with open(path, encoding="utf-8") as stream:
        return [json.loads(line) for line in stream]


def own_cases(name):
    return rows_of(Path(__file__).with_name("triage_cases") / f"{name}.jsonl")


def own_trials():
    trials = []
    for name in ("tuning", "held_out", "held_out_2"):
        cases = own_cases(name)
        filed = [Problem(*case["filed"].values()) for case in cases]
        for case, twin in zip(cases, filed, strict=True):
            trials.append(Trial(Problem(*case["rewording"].values()), filed, twin, name == "tuning"))
            trials.append(Trial(Problem(*case["different"].values()), filed, None, name == "tuning"))
    return trials


def peoples_trials():
    folder = rig.CORPORA / "duplicates"
    if not folder.is_dir():
        print(f"people's reports are skipped: there is no {folder}\n")
        return []
    projects = {}
    for row in rows_of(folder / "filed.jsonl"):
        projects.setdefault(row["project"], {})[row["id"]] = Problem(row["title"], row["text"])
    trials = []
    for row in rows_of(folder / "candidates.jsonl"):
        filed = projects[row["project"]]
        was_seen = zlib.crc32(row["id"].encode()) % 2 == 0
        trials.append(
            Trial(Problem(row["title"], row["text"]), [*filed.values()], filed.get(row["duplicate_of"]), was_seen)
        )
    return trials


class Runner:
    def __init__(self, encoder):
        self.encoder = encoder
        self.matchers = {}

    def run(self, trial, size):
        """Every filed problem is taken to be open."""
        filed = trial.filed if size == "all" else self.sample(trial, size)
        matches = self.matcher(filed, self.encoder).nearest(trial.candidate)
        same = [filed[match.position] for match in matches if match.is_same]
        listed = [filed[match.position] for match in matches if match.is_near][:LISTED]
        return Result(trial, same[0] if same else None, listed)

    def sample(self, trial, size):
        """Its twin, or else the record that is most easily mistaken for it; and others by chance."""
        nearest = self.matcher(trial.filed, None).nearest(trial.candidate)
        first = trial.twin or trial.filed[nearest[0].position if nearest else 0]
        others = [problem for problem in trial.filed if problem != first]
        return [*random.Random(trial.candidate.title).sample(others, size - 1), first]

    def matcher(self, filed, encoder):
        key = (tuple(filed), encoder)
        if key not in self.matchers:
            self.matchers[key] = Matcher(filed, encoder)
        return self.matchers[key]


def share(outcomes):
    return f"{sum(outcomes)} of {len(outcomes)} ({sum(outcomes) / len(outcomes):.1%})"


def accuracy(name, trials, runner, fewest_found=0):
    rows = []
    for size in SIZES:
        results = [runner.run(trial, size) for trial in trials]
        for label, chosen in ((name, results), ("… unseen", [one for one in results if not one.trial.was_seen])):
            wrong = [one.is_wrong for one in chosen if not one.trial.twin]
            repeats = [one for one in chosen if one.trial.twin]
            misdirected = sum(one.is_wrong for one in repeats)
            found = [one.is_found for one in repeats]
            is_met = sum(wrong) + misdirected <= MOST_WRONG * len(wrong) and sum(found) >= fewest_found * len(found)
            caught = [one.is_caught for one in repeats]
            rows.append(
                [label, size, share(wrong), misdirected, share(found), share(caught), "met" if is_met else "MISSED"]
            )
    return rows


def copies(name, trials, runner):
    """Each filed problem, offered again with a change."""
    problems = [
        (problem, filed) for filed in dict.fromkeys(tuple(trial.filed) for trial in trials) for problem in filed
    ]
    changes = {
        "same title, no evidence": lambda one: Problem(one.title.upper(), ""),
        "a word added to the title, every tenth word cut": lambda one: Problem(
            f"{one.title} again", thinned(one.statement)
        ),
    }
    rows = []
    for label, change in changes.items():
        results = [runner.run(Trial(change(problem), filed, problem, True), "all") for problem, filed in problems]
        rows.append([f"{name}: {label}: stopped", share([one.stopped_by is not None for one in results])])
    return rows


def thinned(text):
    return " ".join(word for number, word in enumerate(text.split(), 1) if number % 10)


def retitled(trials, runner):
    changed = [one._replace(candidate=Problem(one.candidate.title, one.twin.statement)) for one in trials if one.twin]
    results = [runner.run(trial, "all") for trial in changed]
    return [
        ["own: same evidence, reworded title: stopped", share([one.is_caught for one in results])],
        ["own: same evidence, reworded title: stopped or listed", share([one.is_found for one in results])],
    ]


def false_duplicates(repo):
    """Long decisions, many of which retell the one that they replace."""
    texts = [path.read_bytes() for path in sorted(repo.glob(".decisions/*.md"))]
    problems = [problem_of(metadata.extract(text).title, text.decode()) for text in texts]
    others = (Matcher(problems[:n] + problems[n + 1 :]).nearest(one) for n, one in enumerate(problems))
    return ["phoenix, each record against the rest: stopped", share([any(m.is_same for m in near) for near in others])]


def batching(folder):
    repo = rig.series(folder, 1000)
    blocks = ["Title: {title}\nEvidence: {evidence}\n".format(**case["rewording"]) for case in own_cases("tuning")[:20]]
    command = [*rig.FLOODMARK, "triage", *(["--embeddings"] if EMBEDDINGS else [])]
    times = rig.medians({n: lambda n=n: rig.once(command, repo, "\n".join(blocks[:n])) for n in (1, 20)}, 3)
    return ["1 candidate, and 20, against 1,000 records", f"{times[1].seconds:.2f} s, {times[20].seconds:.2f} s"]


def main():
    runner = Runner(None)
    if EMBEDDINGS:
        from floodmark.proposals.triage.embeddings import DEFAULT_MODEL, Encoder, Model

        runner = Runner(Encoder(Model(DEFAULT_MODEL)))
    people, own = peoples_trials(), own_trials()
    table, rest = accuracy("own", own, runner), copies("own", own, runner) + retitled(own, runner)
    if people:
        table += accuracy("people", people, runner, FEWEST_FOUND)
        rest += copies("people", people, runner)
    headers = [
        "cases",
        "filed",
        "others stopped",
        "stopped by the wrong record",
        "stopped or listed",
        "stopped",
        "aims",
    ]
    print(tabulate(table, headers, "github"), end="\n\n")
    with rig.scratch() as folder:
        if repo := rig.phoenix(folder):
            rest.append(false_duplicates(repo))
        rest.append(batching(folder))
    print(tabulate(rest, ["measure", "embeddings" if EMBEDDINGS else "terms"], "github"))


if __name__ == "__main__":
    main()
