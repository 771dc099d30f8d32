import os
import time

import pytest

from helpers import proposal

STEM = "PROP-001-a-101010"


@pytest.mark.parametrize("settled", [False, True])
def test_a_same_size_edit_that_keeps_its_timestamp_is_seen(repo, settled):
    path = repo.path / f"proposals/{STEM}.md"
    repo.write({path: proposal(STEM)})
    time.sleep(2.1 if settled else 0)
    assert repo.findings() == []
    assert any((repo.path / ".git/floodmark/cache").glob("records-disk-*")) == settled
    before = path.stat()
    with open(path, "r+b") as stream:
        stream.write(b"---\nid: PROP-002")
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert repo.findings() == [("id-mismatch", 1)]


def test_a_cache_that_cannot_be_written_changes_nothing(adrs):
    adrs.write({".git/floodmark/cache": "a file where the folder should be"})
    assert adrs.run("allocate", "x") == (0, "0003-x\n", "")
    assert adrs.findings() == []
