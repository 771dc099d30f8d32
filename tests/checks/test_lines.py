import pytest

import floodmark
from helpers import proposal

A = "PROP-022-a-101010"
GONE = "PROP-001-gone-101010.md"


@pytest.mark.parametrize(
    ("text", "rule", "line"),
    [
        (proposal(A, id="PROP-022"), "id-mismatch", 2),
        (proposal(A, id=None), "id-mismatch", None),
        (proposal(A, title="a: b"), "bad-frontmatter", 3),
        (proposal(A, status="done"), "bad-field", 4),
        (proposal(A, status="done").replace("\n", "\r\n").encode("utf-16"), "bad-field", 4),
        (proposal("PROP-021", id=A), "heading-mismatch", 7),
        (proposal(A, f"`[x]({GONE})`\n\n{GONE}\n\n[x]({GONE}#top)\n"), "broken-link", 13),
    ],
)
def test_a_finding_has_the_line_of_its_fault(repo, text, rule, line):
    repo.write({f"proposals/{A}.md": text})
    (finding,) = floodmark.doctor(floodmark.open_project(repo.path)).findings
    assert finding.rule == rule
    assert finding.line == line
