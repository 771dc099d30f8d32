"""The one table that every entry point is built from. Each verb is a file in scripts/."""

MAIN = "start here"
RECORDS = "numbers and records"
DECIDING = "deciding"
WIRING = "setting up"
GROUPS = (MAIN, RECORDS, DECIDING, WIRING)


class Verb:
    """A row of the table.

    group            the heading under which --help lists it
    only_reads       it changes nothing but caches, with any of the options that the MCP server offers
    refreshes        it updates the reports that exist, and takes --no-artifacts
    """

    def __init__(
        self,
        group: str,
        summary: str,
        *,
        only_reads: bool = False,
        refreshes: bool = False,
    ) -> None:
        self.group = group
        self.summary = summary
        self.only_reads = only_reads
        self.refreshes = refreshes


TABLE = {
    "doctor": Verb(MAIN, "Check the records, and say how to fix what is wrong.", only_reads=True, refreshes=True),
    "migrate": Verb(MAIN, "Make proposals' ids canonical, and on request their names.", refreshes=True),
    "allocate": Verb(MAIN, "Create a record under a number that nobody has had.", refreshes=True),
    "report": Verb(MAIN, "Write the integrity report and the dashboard to reports/."),
    "next": Verb(RECORDS, "Show the next number and the evidence for it, claiming nothing."),
    "init": Verb(WIRING, "Write the config, or wire floodmark into git and coding agents."),
    "hook": Verb(WIRING, "Answer a coding agent's hook event on stdin, or git's merge driver."),
    "mcp": Verb(WIRING, "Serve the verbs to a coding agent, over stdio."),
    "renumber": Verb(RECORDS, "Move one record to a free number, with its citations.", refreshes=True),
    "list": Verb(RECORDS, "List or search the records, or find those that bear on a file.", only_reads=True),
    "show": Verb(RECORDS, "Print a record, with its status, what it supersedes and what cites it.", only_reads=True),
    "index": Verb(RECORDS, "Keep a series' list of records right, and resolve conflicts in it.", refreshes=True),
    "resolve-id": Verb(RECORDS, "Turn what someone typed into one record's filename.", only_reads=True),
    "act": Verb(DECIDING, "Accept, reject, supersede or otherwise decide on a record.", refreshes=True),
    "patch": Verb(DECIDING, "Set a proposal's fields, and note a decision.", refreshes=True),
    "ask": Verb(DECIDING, "Queue, list or answer small questions for the operator.", refreshes=True),
    "signal": Verb(DECIDING, "Judge accepted proposals by their success signals.", refreshes=True),
    "status": Verb(DECIDING, "Show what waits for a decision, here or in every project.", refreshes=True),
    "mail": Verb(DECIDING, "Send and read short notices between your repositories."),
    "triage": Verb(DECIDING, "Check candidate proposals against what is filed and decided."),
}
