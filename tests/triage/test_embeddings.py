"""The optional extra. Loading the model is slow, so the tests that can share one do."""

import json
import os
import shutil
from importlib.util import find_spec
from pathlib import Path

import pytest

from floodmark.errors import UsageError
from floodmark.triage.matching import Matcher
from floodmark.triage.problems import Problem
from helpers import proposal

FOLDER = os.environ.get("EMBEDDINGS_MODEL", "")
needs_model = pytest.mark.skipif(not FOLDER, reason="set EMBEDDINGS_MODEL to a folder that holds the model")

FILED = [
    Problem("Include uploads in the nightly backup", "The nightly backup skips the uploads folder, so a restore comes back without any customer attachments."),
    Problem("Prune old backups", "Nightly archives are never deleted, and the backup volume fills up every few months."),
    Problem("Expire login sessions", "A session cookie is valid for ever, even after the password has been changed."),
]  # fmt: skip
REWORDED = Problem(
    "Backups leave out uploaded files",
    "We recovered from yesterday's archive, and none of the documents that clients had sent in were there.",
)
OTHER = Problem("Nightly backup logs its password", "The secret shows in the journal every night.")


@pytest.fixture(scope="module")
def encoder():
    from floodmark.triage.embeddings import Encoder

    return Encoder(FOLDER)


def same(matcher, problem, unfiled=()):
    return sorted(match.position for match in matcher.nearest(problem, unfiled) if match.is_same)


def test_embeddings_that_cannot_be_had_are_a_clear_error(repo):
    repo.write({"floodmark.toml": 'embeddings = "model"\n', "model/README": ""})
    done = repo.run("triage", stdin="Title: Anything")
    assert done.code == 2
    assert ("cannot load the model" if find_spec("transformers") else "extra") in done.err


@needs_model
def test_embeddings_catch_what_terms_miss_quietly_and_their_cache_changes_nothing(hermit):
    stems = [f"PROP-00{number}-topic-101010" for number in (1, 2, 3)]
    for stem, (title, statement) in zip(stems, FILED, strict=True):
        hermit.write({f".hermit/proposals/{stem}.md": proposal(stem, f"## Problem\n{statement}\n", title=title)})
    hermit.write({"in.txt": "\n".join(f"Title: {title}\nEvidence: {said}\n" for title, said in (REWORDED, OTHER))})
    assert "DUPLICATE" not in hermit.ok("triage", "in.txt")
    hermit.write({"floodmark.toml": f"embeddings = {json.dumps(FOLDER)}\n"})
    fresh, cached = (hermit.spawn("triage", "--format", "json", "in.txt") for _ in range(2))
    assert fresh.json == cached.json
    assert fresh.err == ""
    assert [verdict.get("duplicate_of") for verdict in fresh.json["verdicts"]] == [stems[0], None]


@needs_model
@pytest.mark.parametrize("count", [0, 1, 3])
def test_few_records_or_none_and_twins_in_a_batch(encoder, count):
    for filed, unfiled in ((FILED[:count], []), ([], FILED[:count])):
        matcher = Matcher(filed, encoder)
        assert same(matcher, REWORDED, unfiled) == [0][:count]
        assert same(matcher, OTHER, unfiled) == []


@needs_model
def test_a_problem_that_was_filed_twice_is_found_both_times(encoder):
    again = Problem("Back up the uploads folder too", FILED[0].statement)
    assert same(Matcher([*FILED, again], encoder), REWORDED) == [0, 3]


@needs_model
@pytest.mark.parametrize("odd", ["", "\0", "\udcff", "<pad></s>", "请求超时", "word " * 5000], ids=range(6))
def test_odd_text_matches_nothing_and_hides_nothing(encoder, odd):
    assert same(Matcher(FILED, encoder), Problem(odd, odd)) == []
    assert same(Matcher([*FILED, Problem(odd, odd)], encoder), REWORDED) == [0]


@needs_model
def test_an_interrupt_keeps_what_was_encoded(tmp_path):
    from floodmark.support import cache
    from floodmark.triage.embeddings import Encoder

    class Interrupting(Problem):
        @property
        def text(self):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        Encoder(FOLDER, tmp_path / "vectors").learn([*FILED[:2], Interrupting("a", "b"), FILED[2]])
    assert len(cache.load(tmp_path / "vectors")) == 2


@needs_model
def test_a_folder_with_no_tokenizer_or_with_other_weights_is_refused(tmp_path):
    from safetensors.numpy import load_file, save_file

    from floodmark.triage.embeddings import Encoder

    shutil.copy(Path(FOLDER, "config.json"), tmp_path)
    weights = load_file(Path(FOLDER, "model.safetensors"))
    save_file({name: -array for name, array in weights.items()}, tmp_path / "model.safetensors")
    with pytest.raises(UsageError, match="tokenizer"):
        Encoder(str(tmp_path))
    shutil.copy(Path(FOLDER, "tokenizer.json"), tmp_path)
    with pytest.raises(UsageError, match="other weights"):
        Encoder(str(tmp_path))
