"""Which lines follow once both records are in every commit."""

from collections import Counter

import pytest

from benchmarks import histories

KILN, GLAZE = "docs/adr/0003-kiln.md", "docs/adr/0003-glaze.md"
OURS = ["early.txt", "first.txt", "second.txt"]


def paths(lines):
    return [line["path"] for line in lines]


@pytest.mark.parametrize("landing", ["none", "--no-ff", "--ff-only", "--squash"])
def test_what_came_with_the_record_follows_and_is_marked(rebased, landing):
    if landing != "none":
        rebased.git("checkout", "-q", "main")
        rebased.git("merge", "-q", "--no-edit", landing, "feature")
        rebased.commit()
    answer = rebased.json("renumber", KILN)
    assert paths(answer["inferred"]) == OURS
    assert answer["ambiguous"] == []
    assert rebased.read("second.txt") == "ADR 4\n"
    assert "ADR-0003" in rebased.read("theirs.txt")


def test_moving_the_earlier_record_takes_none_of_the_branchs_lines(rebased):
    answer = rebased.json("renumber", GLAZE)
    assert answer["changed"] == ["docs/adr/0004-glaze.md", "theirs.txt"]
    assert paths(answer["ambiguous"]) == OURS


def test_a_line_written_after_the_rebase_needs_the_records_own_words(rebased):
    lines = {"bare.txt": "ADR-0003\n", "glazing.txt": "Glazes: ADR-0003\n", "hot.txt": "Kilns: ADR-0003\n"}
    rebased.commit(lines)
    done = rebased.run("renumber", KILN)
    assert "bare.txt:1: left alone, as it was written after the other record arrived" in done.err
    assert "glazing.txt:1: left alone, as its words are those of the other record" in done.err
    assert "hot.txt:1: inferred, as it came with this record, and has its words: Kilns: ADR-0004" in done.err


@pytest.mark.parametrize(
    "change",
    [
        {"theirs.txt": "Shake, per ADR-0003\n"},
        {"theirs.txt": None, "moved.txt": "Other text.\n" * 9 + "# Stir well before each use (ADR-0003)\n"},
    ],
)
def test_a_rivals_line_that_a_squash_reworded_or_moved_is_not_taken(rebased, change):
    rebased.git("reset", "-q", "--soft", "main")
    rebased.commit(change)
    answer = rebased.json("renumber", KILN)
    assert paths(answer["ambiguous"]) == [path for path, text in change.items() if text]


def test_a_squash_that_cites_the_rival_too_is_not_trusted(rebased):
    rebased.git("reset", "-q", "--soft", "main")
    rebased.commit({"both.txt": f"Unlike {GLAZE}\n"})
    assert paths(rebased.json("renumber", KILN)["ambiguous"]) == OURS


@pytest.mark.parametrize("squashed", [False, True])
def test_the_reflog_tells_what_dates_cannot(later, adrs, squashed):
    adrs.git("branch", "feature")
    adrs.commit(adrs.adr(3, "glaze"))
    later()
    adrs.git("checkout", "-q", "feature")
    adrs.commit(adrs.adr(3, "kiln"))
    adrs.commit({"before.txt": "ADR-0003\n"})
    later()
    adrs.git("rebase", "-q", "main")
    if squashed:
        adrs.git("reset", "-q", "--soft", "main")
    adrs.commit({"after.txt": "ADR-0003\n"})
    answer = adrs.json("renumber", KILN)
    assert paths(answer["inferred"]) == ["before.txt"]
    assert paths(answer["ambiguous"]) == ["after.txt"]


def test_a_line_never_gives_one_record_two_numbers(rebased):
    rebased.git("checkout", "-q", "main")
    rebased.git("merge", "-q", "feature")
    line = "ADR-{0} (docs/adr/{0}-kiln.md) is not ADR-0003 (docs/adr/0003-glaze.md)\n"
    rebased.commit({"plan.md": line.format("0003")})
    rebased.ok("renumber", KILN)
    assert rebased.read("plan.md") == line.format("0004")


def test_a_file_that_git_stores_through_a_filter_is_listed(rebased):
    rebased.git("config", "filter.short.clean", "head -n 1")
    rebased.commit({".gitattributes": "*.big filter=short\n", "a.big": "x\ny\nADR-0003\n"})
    assert paths(rebased.json("renumber", KILN)["ambiguous"]) == ["a.big"]


def test_in_generated_histories_only_inference_can_be_wrong(tmp_path):
    counts = Counter()
    for seed in range(5):
        (tmp_path / str(seed)).mkdir()
        counts.update((is_ours, fate) for _, is_ours, fate in histories.outcomes(tmp_path / str(seed), seed))
    assert counts[False, "followed"] == 0
    assert counts[True, "stayed"] == 0
    assert counts[True, "two numbers"] == 0
    assert counts[True, "inferred"] > 10 * counts[False, "inferred"]
