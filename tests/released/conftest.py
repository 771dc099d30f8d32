import shutil

import pytest

from helpers import Repo
from released import world as worlds

_built = []


@pytest.fixture
def world(tmp_path, tmp_path_factory, monkeypatch):
    """The projects as the release left them. The repositories are built once, but under a test's isolation."""
    if not _built:
        untouched = tmp_path_factory.mktemp("untouched")
        worlds.build(untouched)
        worlds.restore_claim_chain(untouched)
        _built.append(untouched)
    place = shutil.copytree(_built[0], tmp_path.resolve() / "world")
    worlds.restore(place)
    for name, value in worlds.settings(place).items():
        monkeypatch.setenv(name, value)
    return place


@pytest.fixture
def shop(world):
    return Repo(world / "shop")
