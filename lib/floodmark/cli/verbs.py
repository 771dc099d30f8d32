"""The one table that every entry point is built from. Each verb is a file in scripts/."""

GROUPS = {
    "start here": {
        "doctor": "Check the records, and say how to fix what is wrong.",
        "migrate": "Make proposals' ids canonical, and on request their names.",
        "allocate": "Create a record under a number that nobody has had.",
        "report": "Write the integrity report and the dashboard to reports/.",
    },
    "numbers and records": {
        "renumber": "Move one record to a free number, with its citations.",
        "next": "Show the next number and the evidence for it, claiming nothing.",
        "list": "List or search the records, or find those that bear on a file.",
        "show": "Print a record, with its status, what it supersedes and what cites it.",
        "act": "Accept, reject, supersede or otherwise decide on a record.",
        "status": "Show what waits for a decision, here or in every project.",
        "index": "Keep a series' list of records right, and resolve conflicts in it.",
        "resolve-id": "Turn what someone typed into one record's filename.",
    },
    "setting up": {
        "init": "Write the config, or wire floodmark into git, CI and coding agents.",
        "hook": "Answer a coding agent's hook event on stdin, or git's merge driver.",
        "mcp": "Serve the verbs to a coding agent, over stdio.",
    },
}
EXTRAS = {
    "patch": "Set a proposal's fields, and note a decision.",
    "ask": "Queue, list or answer small questions for the operator.",
    "signal": "Judge accepted proposals by their success signals.",
    "triage": "Check candidate proposals against what is filed and decided.",
    "mail": "Send and read short notices between your repositories.",
}
TABLE = {verb: summary for group in (*GROUPS.values(), EXTRAS) for verb, summary in group.items()}

REFRESHING = ("doctor", "migrate", "allocate", "renumber", "index", "act", "patch", "ask", "signal", "status")
"""These update the reports that exist, and take --no-artifacts."""

GUESSES = {
    "new add create": "allocate <SLUG>",
    "check lint validate verify": "doctor",
    "fix repair": "doctor --fix",
    "supersede": "act supersede <ID> --by <ID>",
    "accept approve": "act accept <ID>",
    "reject": "act reject <ID>",
    "deprecate": "act deprecate <ID>",
    "search find grep": "list <WORDS>",
    "graph": "list --format mermaid",
    "ls": "list",
    "rename move mv": "renumber <ID>",
    "toc": "index",
    "install setup": "init --all",
    "help": "--help",
}
"""What other tools call things, and our command for it."""
