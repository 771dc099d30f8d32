import pytest

from floodmark.proposals.triage.candidates import Problem
from floodmark.proposals.triage.similarity import Matcher

UPLOADS = Problem(
    "Include uploads in the nightly backup",
    "The nightly backup skips the uploads folder, so a restore comes back without any customer attachments.",
)
OTHERS = [
    Problem(
        "Prune old backups", "Nightly archives are never deleted, and the backup volume fills up every few months."
    ),
    Problem("Expire login sessions", "A session cookie is valid for ever, even after the password has been changed."),
    Problem("Cache the price list", "Each page view fetches every price again."),
]
TEMPLATE = (
    "Environment: production, default configuration, latest release. I have searched the existing reports, read the "
    "contributing guide and agree to follow the code of conduct. Severity: medium. Please assign an owner at planning."
)


def same(filed, candidate):
    return [match.position for match in Matcher(filed).nearest(candidate) if match.is_same]


@pytest.mark.parametrize("others", [[], OTHERS, [UPLOADS._replace(title=f"Backup {n}") for n in range(6)]], ids=len)
@pytest.mark.parametrize(
    "title", [UPLOADS.title, "include-upload-in-nightly-backups", "INCLUDE UPLOADS IN A NIGHTLY BACKUP!"]
)
def test_the_same_title_is_always_stopped(others, title):
    assert same([*others, UPLOADS], Problem(title, "Quite other words.")) == [len(others)]


@pytest.mark.parametrize("title", ["Crash", "Why?", "请求超时", "🔥"])
def test_a_title_with_few_terms_or_none_matches_itself_alone(title):
    assert same([Problem("???", ""), Problem(title, "")], Problem(title, "")) == [1]


@pytest.mark.parametrize("others", [[], OTHERS], ids=len)
@pytest.mark.parametrize(
    "copy",
    [
        Problem("Restores lack customer files", UPLOADS.statement),
        Problem("Include uploads into the nightly backup", UPLOADS.statement),
        Problem(
            "Nightly backup skips uploads", "The nightly backup skips the uploads folder; a restore has no attachments."
        ),
    ],
)
def test_a_near_copy_is_stopped(others, copy):
    assert same([UPLOADS, *others], copy) == [0]


def test_a_problem_that_was_filed_twice_is_found_both_times():
    filed = [UPLOADS, UPLOADS._replace(title="Back up the uploads folder too"), *OTHERS]
    assert sorted(same(filed, UPLOADS._replace(title="Nightly backup skips uploads"))) == [0, 1]


def test_a_copy_of_many_records_has_no_lead_over_any():
    filed = [
        UPLOADS._replace(title=f"Nightly backup skips uploads, says {who}")
        for who in ("ops", "sales", "legal", "support")
    ]
    assert same(filed, UPLOADS) == []


def test_a_copy_is_stopped_among_records_that_are_mostly_one_template():
    form = f"{TEMPLATE} {UPLOADS.statement} {OTHERS[0].statement}"
    titles = ("Search ignores accents", "Export drops rows", "Login loops", "Avatars look blurred")
    filed = [Problem(title, form) for title in titles]
    assert same(filed, Problem("Search ignores accents in names", form)) == [0]
    assert same(filed, Problem("Search is slow", form)) == []
    assert same(filed, Problem("Search ignores quotes", form)) == []


@pytest.mark.parametrize("statement", ["", "Upgrade the Kafka client library, since it has known holes."])
@pytest.mark.parametrize(
    ("one", "other"), [("2.8.2", "3.4.0"), ("3", "4"), ("3.4", "4.3"), ("3.4", "3.4.1"), ("v2", "v3"), ("3", "")]
)
def test_titles_that_differ_in_a_version_are_not_the_same(statement, one, other):
    filed, candidate = (Problem(f"Upgrade the Kafka client library {version}", statement) for version in (one, other))
    (match,) = Matcher([filed]).nearest(candidate)
    assert not match.is_same
    assert match.is_near


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Add a dark colour theme to the dashboard", "Add a dark colour theme to the editor"),
        ("Use Redis for caching sessions", "Do not use Redis for caching sessions"),
        ("Run the migration tests before deploy", "Run the migration tests after deploy"),
        ("Move storage from MySQL to Postgres", "Move storage from Postgres to MySQL"),
        ("Publish client bindings for C++", "Publish client bindings for C#"),
    ],
)
def test_bare_titles_that_differ_in_one_telling_word_are_not_the_same(one, other):
    assert same([Problem(one, "")], Problem(other, "")) == []


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (Problem("Search ignores accents", TEMPLATE), Problem("Search is slow on phones", TEMPLATE)),
        (
            Problem("Export drops rows", f"Half are gone. {TEMPLATE}"),
            Problem("Export has no header", f"Line one is data. {TEMPLATE}"),
        ),
        (
            Problem("Installer crashes on Windows", f"The installer crashes on Windows. {TEMPLATE}"),
            Problem("Installer crashes on Linux", f"The installer crashes on Linux. {TEMPLATE}"),
        ),
    ],
)
def test_a_shared_template_does_not_make_two_problems_one(one, other):
    assert same([one], other) == []
    assert same([other], one) == []
