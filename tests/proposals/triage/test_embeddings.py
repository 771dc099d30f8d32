"""The optional extra, with the real model. It is downloaded once, to a cache among the temporary files."""

import shutil
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path

import pytest

from floodmark.proposals.triage.candidates import Problem
from floodmark.proposals.triage.similarity import Matcher
from floodmark.support import cache
from helpers import Repo

HUB = Path(tempfile.gettempdir(), "floodmark-test-models")
DOWNLOAD = "from floodmark.proposals.triage import embeddings; embeddings.Model(embeddings.DEFAULT_MODEL)"
FILED = [
    Problem("Include uploads in the nightly backup", "The nightly backup skips the uploads folder, so a restore comes back without any customer attachments."),
    Problem("Expire login sessions", "A session cookie is valid for ever, even after the password has been changed."),
]  # fmt: skip
REWORDED = Problem(
    "Archives leave out client files",
    "We recovered from yesterday, and none of the documents that clients had sent in were there.",
)


@pytest.fixture
def downloaded(isolated, monkeypatch):
    """The default model's folder. From here on, the hub is not asked for anything."""
    if not find_spec("onnxruntime"):
        pytest.skip("needs the embeddings extra, which `nox -s tests` installs")
    monkeypatch.setenv("HF_HOME", str(HUB))
    monkeypatch.setenv("HF_HUB_CACHE", str(HUB))
    if not _folders():
        done = Repo(isolated).spawn("-c", DOWNLOAD, command=[sys.executable])
        assert done.code == 0, done.err
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    return _folders()[0]


def _folders():
    return [path.parent for path in HUB.glob("models--*/snapshots/*/tokenizer.json")]  # this file comes last


@pytest.fixture
def model(downloaded):
    from floodmark.proposals.triage.embeddings import Model

    return Model(downloaded)


@pytest.fixture
def project(repo):
    for title, statement in FILED:
        repo.ok("allocate", "--title", title, "--body-file", "-", stdin=f"## Problem\n{statement}\n")
    repo.write({"in.txt": f"Title: {REWORDED.title}\nEvidence: {REWORDED.statement}\n\nTitle: Dark mode\n"})
    return repo


def triage(project, *options):
    """In a new process, since the hub's client reads its settings when it is imported."""
    return project.spawn("triage", "in.txt", "--format", "json", *options)


def similar_titles(done):
    return [[one["title"] for one in verdict["similar"]] for verdict in done.json["verdicts"]]


def test_without_the_extra_the_error_says_how_to_get_it(repo, monkeypatch):
    monkeypatch.setitem(sys.modules, "numpy", None)
    monkeypatch.delitem(sys.modules, "floodmark.proposals.triage.embeddings", raising=False)
    done = repo.run("triage", "--embeddings", stdin="Title: Anything")
    assert done.code == 2
    assert "[embeddings]" in done.err


def test_meanings_list_what_terms_miss_quietly_and_their_cache_changes_nothing(project, downloaded):
    assert similar_titles(triage(project)) == [[], []]
    fresh, cached = triage(project, "--embeddings"), triage(project, "--embeddings")
    assert similar_titles(fresh) == [[FILED[0].title], []]
    assert fresh.json["verdicts"][0]["verdict"] == "CREATE"
    assert fresh.err == ""
    assert cached == fresh


def test_the_runtime_is_told_to_send_no_telemetry_before_it_loads(downloaded, repo, monkeypatch):
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY", raising=False)
    repo.write({"onnxruntime.py": "import os\nprint(os.environ['ORT_DISABLE_TELEMETRY'])\n"})  # found first
    assert repo.spawn("-c", "import floodmark.proposals.triage.embeddings", command=[sys.executable]).out == "1\n"


def test_a_folder_with_a_model_needs_no_hub(project, downloaded, tmp_path, monkeypatch):
    shutil.copytree(downloaded, project.path / "model")
    project.write({"floodmark.toml": 'embeddings = "model"\n'})
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "empty"))
    done = triage(project)
    assert similar_titles(done) == [[FILED[0].title], []]
    assert done.err == ""


@pytest.mark.parametrize("value", ["sentence-transformers/all-mpnet-base-v2", "pytorch-model", "damaged"])
def test_a_model_that_cannot_be_loaded_gives_way_to_the_default(project, downloaded, value):
    project.write({"floodmark.toml": f'embeddings = "{value}"\n', "pytorch-model/model.safetensors": ""})
    project.write(
        {"damaged/onnx/model.onnx": "cut short", "damaged/tokenizer.json": (downloaded / "tokenizer.json").read_bytes()}
    )
    done = triage(project)
    assert similar_titles(done) == [[FILED[0].title], []]
    (note,) = done.err.splitlines()
    assert "using Xenova/all-MiniLM-L6-v2" in note
    assert value in note


def test_with_no_model_at_all_terms_answer_and_it_says_so(project, downloaded, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "empty"))
    done = triage(project, "--embeddings")
    assert done.json == triage(project).json
    assert "comparing words only" in done.err


def test_few_records_odd_text_and_twins_in_a_batch(model):
    from floodmark.proposals.triage.embeddings import Encoder

    encoder = Encoder(model)
    odd = [Problem(text, text) for text in ("", "\0", "\udcff", "[PAD][SEP]", "请求超时", "word " * 5000)]
    assert Matcher([], encoder).nearest(REWORDED) == []
    growing = Matcher([], encoder)
    for problem in FILED:
        growing.add(problem)
    assert growing.nearest(REWORDED)[0].position == 0
    assert Matcher([*FILED, *odd], encoder).nearest(REWORDED)[0].position == 0
    for problem in odd:
        assert not any(match.is_same for match in Matcher(FILED, encoder).nearest(problem))


def test_an_interrupt_keeps_what_was_encoded_and_the_next_run_does_the_rest(model, tmp_path, monkeypatch):
    from floodmark.proposals.triage.embeddings import Encoder

    encode, asked = model.vector, []

    def interrupted_once(text):
        asked.append(text)
        if len(asked) == 3:
            raise KeyboardInterrupt
        return encode(text)

    monkeypatch.setattr(model, "vector", interrupted_once)
    with pytest.raises(KeyboardInterrupt):
        Encoder(model, tmp_path / "vectors").learn(["one", "two", "three"])
    Encoder(model, tmp_path / "vectors").learn(["one", "two", "three"])
    assert asked == ["one", "two", "three", "three"]
    assert len(cache.load(tmp_path / "vectors")) == 3
