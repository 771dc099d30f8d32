import pytest


def reserved(repo):
    return [held["number"] for held in repo.json("next")["outstanding"] if held["reserved"]]


@pytest.mark.parametrize("typed", ["0003-redesign", "0003-redesign.md", "0003"])
def test_allocate_fills_the_reservation_that_it_is_given(adrs, typed):
    adrs.ok("allocate", "redesign", "--reserve")
    adrs.ok("allocate", "later")
    assert adrs.ok("allocate", typed) == "0003-redesign"
    assert adrs.read("docs/adr/0003-redesign.md").lower().startswith("# 3. redesign\n")
    assert reserved(adrs) == []
    assert adrs.json("next")["next"] == 5


def test_a_proposal_keeps_the_time_in_its_reserved_id(hermit, at):
    at("2026-01-02T03:04:05Z")
    record_id = hermit.ok("allocate", "redesign", "--reserve")
    at("2026-02-03T10:10:10Z")
    assert hermit.ok("allocate", "PROP-001", "--title", "A new design") == record_id
    assert '\ntitle: "A new design"\n' in hermit.read(f".hermit/proposals/{record_id}.md")
    hermit.ok("doctor", "--strict")


def test_the_same_slug_gets_a_new_number_and_a_reminder(adrs):
    adrs.ok("allocate", "redesign", "--reserve")
    done = adrs.run("allocate", "redesign")
    assert done.out == "0004-redesign\n"
    assert "0003-redesign is still reserved" in done.err


def test_an_id_that_is_no_reservation_is_not_taken_for_a_slug(adrs):
    done = adrs.run("allocate", "0002-second")
    assert done.code == 1
    assert "docs/adr/0002-second.md" in done.err
    assert adrs.ok("allocate", "2 phase commit") == "0003-2-phase-commit"


def test_a_reservation_is_not_filled_once_another_record_has_its_number(adrs):
    adrs.ok("allocate", "redesign", "--reserve")
    adrs.branch("side", adrs.adr(3, "squatter"))
    done = adrs.run("allocate", "0003-redesign")
    assert done.code == 1
    assert "0003-squatter" in done.err


def test_one_made_offline_is_not_filled_if_another_clone_won_its_number(server, tmp_path):
    one, two = server.clone(tmp_path / "one"), server.clone(tmp_path / "two")
    one.ok("allocate", "mine", "--reserve")
    two.ok("allocate", "theirs", "--reserve", "--remote", "origin")
    assert one.run("allocate", "0003-mine", "--remote", "origin").code == 1
    assert two.ok("allocate", "0003-theirs", "--remote", "origin") == "0003-theirs"


@pytest.mark.parametrize("typed", ["0003-redesign", "3", "ADR-0003"])
def test_a_released_number_stays_spent(adrs, typed):
    adrs.ok("allocate", "redesign", "--reserve")
    adrs.ok("allocate", "--release", typed, "--dry-run")
    assert reserved(adrs) == [3]
    assert adrs.json("allocate", "--release", typed)["id"] == "0003-redesign"
    assert reserved(adrs) == []
    assert adrs.run("allocate", "0003-redesign").code == 1
    assert adrs.ok("allocate", "x") == "0004-x"


@pytest.mark.parametrize(("arguments", "code"), [(["0003-other"], 1), (["2"], 1), ([""], 1), (["3", "slug"], 2)])
def test_release_takes_only_an_open_reservation(adrs, arguments, code):
    adrs.ok("allocate", "redesign", "--reserve")
    assert adrs.run("allocate", "--release", *arguments).code == code
    assert reserved(adrs) == [3]


@pytest.mark.parametrize("typed", ["3", "003", "ADR-0003"])
def test_a_reservation_is_filled_however_its_number_is_written(adrs, typed):
    adrs.ok("allocate", "held", "--reserve")
    assert adrs.ok("allocate", typed) == "0003-held"


def test_a_slug_that_ends_in_a_reserved_number_is_a_slug(adrs):
    adrs.ok("allocate", "held", "--reserve")
    assert adrs.ok("allocate", "http-3") == "0004-http-3"
