import os
import tempfile

import pytest

from helpers import LIB, Repo


@pytest.fixture(autouse=True)
def isolated(tmp_path_factory, monkeypatch):
    """No test sees the real home folder, git config or clock setting."""
    home = tmp_path_factory.mktemp("home")
    for name in list(os.environ):
        if name.startswith(("GIT_", "XDG_", "FLOODMARK_", "CLAUDE_", "PRE_COMMIT")):
            monkeypatch.delenv(name)
    (home / ".gitconfig").write_text(
        "[user]\nname = tester\nemail = tester@example.invalid\n[init]\ndefaultBranch = main\n[gc]\nauto = 0\n"
    )
    settings = {"HOME": home, "USERPROFILE": home, "FLOODMARK_DATA_DIR": home / "data", "GIT_CONFIG_NOSYSTEM": 1}
    # Child processes start several times faster with bytecode, kept out of the checkout.
    settings |= {"PYTHONPATH": LIB, "PYTHONPYCACHEPREFIX": os.path.join(tempfile.gettempdir(), "floodmark-test-pyc")}
    for name, value in settings.items():
        monkeypatch.setenv(name, str(value))
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    monkeypatch.chdir(home)
    return home


@pytest.fixture
def repo(tmp_path):
    """A repository with one commit on main, and no records."""
    made = Repo.init(tmp_path / "project")
    made.commit({"README.md": "A project.\n"})
    return made


@pytest.fixture
def adrs(repo):
    """Two ADRs on main."""
    repo.commit(repo.adr(1, "first") | repo.adr(2, "second"))
    return repo


@pytest.fixture
def hermit(repo):
    """A project whose hermit folder is ignored."""
    repo.commit({".gitignore": ".hermit/\n"})
    repo.write({".hermit/config.json": '{\n  "timezone": "Asia/Kolkata",\n  "routines": []\n}\n'})
    (repo.path / ".hermit/proposals").mkdir()
    return repo


@pytest.fixture
def at(monkeypatch):
    """Set the clock."""
    return lambda stamp: monkeypatch.setenv("FLOODMARK_NOW", stamp)
