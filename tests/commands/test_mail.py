import json
import os

import pytest

from helpers import Repo, posix_only


@pytest.fixture
def billing(tmp_path):
    return Repo.init(tmp_path / "billing")


def texts(repo, *options):
    return [message["text"] for message in repo.json("mail", "read", *options)["messages"]]


def test_a_direct_message_is_pending_until_done_in_every_worktree(repo, billing):
    sent = billing.ok("mail", "send", "--to", "project", "rebase\nnow")
    assert texts(repo) == texts(repo.worktree("side")) == ["rebase\nnow"]
    assert "from billing" in repo.ok("mail", "read")
    assert billing.run("mail", "done", sent).code == 1
    assert billing.run("mail", "retract", sent).code == 1
    for _ in range(2):
        repo.ok("mail", "done", sent)
    assert repo.run("mail", "read") == (0, "", "")


def test_a_broadcast_reaches_each_other_repository_once_and_only_its_sender_retracts_it(repo, billing):
    sent = billing.ok("mail", "send", "--all", "freeze")
    assert repo.json("status")["mail"] == 1
    assert texts(billing) == []
    assert texts(repo) == ["freeze"]
    assert texts(repo) == []
    assert repo.run("mail", "retract", sent).code == 1
    billing.ok("mail", "retract", sent)
    assert texts(repo, "--repo", "third") == []


@posix_only
@pytest.mark.parametrize("words", [("mail", "read"), ("hook", "session-start")])
def test_output_that_fails_means_redelivery(repo, billing, words):
    billing.ok("mail", "send", "--all", "freeze")
    reader, writer = os.pipe()
    os.close(reader)
    done = repo.spawn(*words, stdout=writer)
    os.close(writer)
    assert done.code == (0 if "hook" in words else 2)
    assert "Traceback" not in done.err
    assert texts(repo) == ["freeze"]


def test_a_second_checkout_of_a_name_is_warned_in_the_output(repo, billing, tmp_path):
    repo.ok("mail", "read")
    billing.ok("mail", "send", "--to", "project", "hello")
    said = Repo.init(tmp_path / "elsewhere/project").ok("mail", "read")
    assert f"first claimed by {repo.path}" in said
    assert "hello" in said


def test_outside_git_writes_exit_2_and_reads_print_nothing(isolated):
    nowhere = Repo(isolated)
    assert nowhere.run("mail", "send", "--all", "x").code == 2
    assert nowhere.run("mail", "read") == (0, "", "")
    nowhere.ok("mail", "send", "--from", "a", "--to", "b", "x")
    assert texts(nowhere, "--repo", "b") == ["x"]


@pytest.mark.parametrize("name", ["_broadcasts", "../up", "a/b", "a\\b", "..", ""])
def test_reserved_and_path_like_names_are_refused_at_every_entrance(repo, name):
    entrances = (
        ["send", "x", "--to"],
        ["send", "x", "--all", "--from"],
        ["read", "--repo"],
        ["done", "x", "--repo"],
        ["done"],
    )
    assert [repo.run("mail", *words, name).code for words in entrances] == [2] * 5


def test_a_damaged_message_is_named_and_hides_no_other(repo, billing, isolated):
    billing.ok("mail", "send", "--to", "project", "hello")
    (isolated / "data/mail/project/inbox/torn.json").write_text("{")
    said = repo.ok("mail", "read")
    assert "torn.json" in said
    assert "hello" in said


@posix_only
def test_a_stdout_that_was_never_open_means_redelivery_too(repo, billing):
    billing.ok("mail", "send", "--all", "freeze")
    assert repo.spawn("mail", "read", preexec_fn=lambda: os.close(1)).code == 2
    assert texts(repo) == ["freeze"]


def test_no_stored_value_of_the_wrong_shape_gives_a_traceback(repo, billing, isolated):
    repo.ok("init")
    repo.ok("mail", "read")
    billing.ok("mail", "send", "--to", "project", "hello")
    billing.ok("mail", "send", "--all", "freeze")
    stored = {path: json.loads(path.read_text()) for path in (isolated / "data").rglob("*.json")}
    assert len(stored) == 4
    for wrong in (None, 7, [[]], {"a": 1}, "", "\0\ud800"):
        for key in ("to", "sender", "order", "sent", "text", "path", "root", "dir"):
            for path, content in stored.items():
                path.write_text(json.dumps(content | {key: wrong} if key in content else content))
            words = ("status", "--all") if key in ("root", "dir") else ("mail", "read")
            assert repo.run(*words).code == 0, (key, wrong)


def test_a_broadcast_that_names_a_receiver_is_damaged_and_not_pending_for_ever(repo, billing, isolated):
    sent = billing.ok("mail", "send", "--all", "freeze")
    path = isolated / f"data/mail/_broadcasts/{sent}.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"to": "x"}))
    assert "is damaged" in repo.ok("mail", "read")
    assert texts(repo) == []
