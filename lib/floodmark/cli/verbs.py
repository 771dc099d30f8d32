"""The one table that the command and the nox sessions are both built from. Each verb is a file in scripts/."""

VERBS = {
    "doctor": "Check the records, and say how to fix what is wrong.",
    "migrate": "Rewrite short or missing proposal ids to the canonical one.",
    "allocate": "Create a record under a number that nobody has had.",
    "report": "Write the integrity report and the dashboard to reports/.",
    "next": "Show the next number and the evidence for it, claiming nothing.",
    "init": "Write the config, or install the git or Claude Code hooks.",
    "hook": "Answer a Claude Code hook event on stdin.",
    "renumber": "Move one record to a free number, with its citations.",
    "list": "List the records, those that need a decision first.",
    "resolve-id": "Turn what someone typed into one record's filename.",
    "act": "Propose, accept, defer, dismiss or resolve a proposal.",
    "patch": "Set a proposal's fields, and note a decision.",
    "ask": "Queue, list or answer small questions for the operator.",
    "signal": "Judge accepted proposals by their success signals.",
    "status": "Show what waits for a decision, here or in every project.",
    "mail": "Send and read short notices between your repositories.",
    "triage": "Check candidate proposals against what is filed and decided.",
}
