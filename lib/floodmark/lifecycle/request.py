"""What `act` was asked to do, and whether those options go together."""

from typing import NamedTuple

from floodmark.config import check_choice
from floodmark.errors import UsageError
from floodmark.hermit.handoff import ANSWERS, WAYS
from floodmark.records.schemes.scheme import SCHEMES, named
from floodmark.support.commands import to_run

ACTIONS = tuple(dict.fromkeys(action for scheme in map(named, SCHEMES) for action in scheme.transitions))
_ONLY_WITH = {
    "task": "accept",
    "how": "accept",
    "answer": "accept",
    "draft_installed": "accept",
    "until": "defer",
    "remember": "dismiss",
    "by": "supersede",
}


class Request(NamedTuple):
    action: str
    note: str = ""
    force: bool = False
    task: str = ""
    how: str = ""
    answer: str = ""
    draft_installed: bool = False
    until: str = ""
    remember: bool = False
    by: str = ""

    @property
    def is_fresh_acceptance(self) -> bool:
        """With an answer, it only resumes one."""
        return self.action == "accept" and not self.answer

    @property
    def way(self) -> str:
        """What follows an acceptance."""
        return ANSWERS.get(self.answer) or self.how

    @property
    def hands_off(self) -> bool:
        """Whether it has an option about the work that follows an acceptance."""
        return bool(self.task or self.how or self.answer or self.draft_installed)

    def validate(self) -> None:
        check_choice("action", self.action, ACTIONS)
        check_choice("--how", self.how, WAYS)
        check_choice("--answer", self.answer, ANSWERS)
        if self.action == "supersede" and not self.by:
            hint = f"or make that record too, with: {to_run('allocate <SLUG> --supersedes <ID>')}"
            raise UsageError("supersede needs --by, with the record that takes its place", hint)
        for option, action in _ONLY_WITH.items():
            if getattr(self, option) and self.action != action:
                raise UsageError(f"--{option.replace('_', '-')} goes only with {action}")
        if self.how and self.answer:
            raise UsageError("give either --how or --answer")
        if self.remember and not self.note.strip():
            raise UsageError("--remember keeps the reason, so it needs --note")
