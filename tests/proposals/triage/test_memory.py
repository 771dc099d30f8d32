import pytest

SETTLED = [
    ("operator does not want Slack notifications", "Add Slack notifications for failed builds"),
    ("operator does not want Slack notifications", "Slack notifications for failed builds"),
    ("We don't want more dashboards.", "Build a latency dashboard for the gateway"),
    ("decided to keep the token costs report monthly", "Weekly token costs report"),
    ("Avoid Docker, Kubernetes and Terraform.", "Adopt Kubernetes"),
    ("chose SQLite over Postgres for storage", "Migrate the database to Postgres"),
    ("we tried Redis; don't use it", "Use Redis for sessions"),
    ("Redis caching: not needed", "Add Redis caching"),
    ("Never delete backups automatically", "Delete backups automatically"),
    ("decided not to rewrite the parser in Rust", "Rewrite the parser in Rust"),
    ("a mobile app was rejected", "Build a mobile app for customers"),
]
STILL_OPEN = [
    ("prefers SQLite", "Add an index to the SQLite database"),
    ("prefers SQLite for the database and its search index", "Add an index to the SQLite database"),
    ("prefers SQLite over Postgres; no database server", "Add an index to the SQLite database"),
    ("decided on SQLite for the database", "Vacuum the SQLite database weekly"),
    ("use SQLite, never Postgres", "Use SQLite for the queue"),
    ("operator does not want Slack notifications", "Slack notifications leak the API token"),
    ("operator does not want Slack notifications", "Slack notifications to the team are sent twice"),
    ("operator does not want Slack notifications", "Remove the Slack notifications"),
    ("We don't want more dashboards.", "Add a search box to the dashboard"),
    ("We don't want more dashboards.", "Add dashboard filters"),
    ("decided to keep the token costs report monthly", "Token costs doubled"),
    ("decided to keep the token costs report monthly", "Encrypt the token costs report"),
    ("always run the tests before a deploy", "Deploy skips the tests"),
    ("always run the tests before a deploy", "Run the tests in parallel before a deploy"),
    ("Never log API tokens", "API tokens are logged"),
    ("Never push to main without review", "Add a check for pushes to main without review"),
    ("we don't have a staging server", "Add a staging server"),
    ("the project has no changelog", "Add a changelog"),
    ("CI never runs the integration tests", "Run the integration tests in CI"),
]


def verdict_on(repo, title):
    return repo.json("triage", stdin=f"Title: {title}")["verdicts"][0]


def remember(repo, line, topic=""):
    repo.write({"floodmark.toml": 'memory = "notes"\n', "notes/MEMORY.md": f"- [Note](note.md) — {line}\n"})
    repo.write({"notes/note.md": topic})


@pytest.mark.parametrize(("line", "title"), SETTLED)
def test_a_decision_on_this_or_against_its_kind_suppresses(repo, line, title):
    remember(repo, line)
    verdict = verdict_on(repo, title)
    assert verdict["code"] == "covered-by-memory"
    assert line in verdict["excerpt"]


@pytest.mark.parametrize(("line", "title"), STILL_OPEN)
def test_a_taste_a_fact_or_a_decision_on_something_else_does_not_even_as_feedback(repo, line, title):
    remember(repo, line, f"---\ntype: feedback\n---\n{line}\n")
    assert verdict_on(repo, title)["verdict"] == "CREATE"


@pytest.mark.parametrize(("kind", "verdict"), [("feedback", "SUPPRESS"), ("project", "CREATE")])
def test_a_bare_no_is_an_order_only_in_feedback(repo, kind, verdict):
    remember(repo, "No staging server", f"---\ntype: {kind}\n---\n")
    assert verdict_on(repo, "Add a staging server")["verdict"] == verdict


@pytest.mark.parametrize(
    ("title", "verdict"),
    [
        ("Build a dashboard for the queue", "SUPPRESS"),
        ("Queue dashboard is blank", "CREATE"),
        ("Add a size limit to the queue", "CREATE"),
    ],
)
def test_a_remembered_dismissal_covers_its_subject_whatever_the_reason(repo, title, verdict):
    made = repo.json("allocate", "Add a queue dashboard")
    repo.ok("act", "dismiss", made["id"], "--note", "Too costly.", "--remember")
    repo.write({made["path"]: None})
    assert verdict_on(repo, title)["verdict"] == verdict


def test_a_near_entry_that_settles_nothing_is_listed_beside_the_similar_records(repo):
    line = "the weekly cost digest was tried in March and felt noisy"
    remember(repo, line)
    verdict = verdict_on(repo, "Send a weekly cost digest")
    assert verdict["verdict"] == "CREATE"
    assert [(one["status"], line in one["title"]) for one in verdict["similar"]] == [("operator memory", True)]
    assert verdict_on(repo, "Rotate the signing key")["similar"] == []
