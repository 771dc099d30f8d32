"""Reports are committed and shared, so the folders of this machine are taken out of their words."""

import os
import re
from pathlib import Path

from floodmark.checks.examination import Examined
from floodmark.checks.findings import advice, command_in, shell
from floodmark.checks.run import Verdict
from floodmark.numbering.next_number import NextNumber, Outstanding
from floodmark.project import Project
from floodmark.status.items import Item
from floodmark.status.pending import Overview
from floodmark.support import git

_INTO_A_CHECKOUT = re.compile(r"^cd .+? && (?=floodmark )")


class Portable:
    """A path in this project is given from its root, another checkout by its name, and the home folder as `~`."""

    def __init__(self, project: Project) -> None:
        self._names = {os.path.expanduser("~"): "~"}
        if project.repo:
            for checkout in git.worktrees(project.repo):
                self._names[str(checkout.path)] = checkout.path.name
            self._names[str(project.repo.common_dir)] = ".git"
        self._names[str(project.root)] = "."
        folders = [folder for folder in self._names if Path(folder).name]  # not the top of the file system
        longest_first = "|".join(map(re.escape, sorted(folders, key=len, reverse=True)))
        self._folder = re.compile(rf"(?<![\w./-])(?:{longest_first})(?![\w-])")

    def text(self, words: str) -> str:
        return self._folder.sub(lambda match: self._names[match[0]], words)

    def verdict(self, verdict: Verdict) -> Verdict:
        findings = [one._replace(message=self.text(one.message), fix=self._fix(one.fix)) for one in verdict.findings]
        for part in verdict.examined:
            self._reword_sources(part)
        return verdict._replace(findings=findings)

    def overview(self, overview: Overview) -> Overview:
        return overview._replace(
            outliers=[jump._replace(where=self.text(jump.where)) for jump in overview.outliers],
            waiting=[self._item(item) for item in overview.waiting],
            elsewhere=[held._replace(claim=self._claim(held.claim)) for held in overview.elsewhere],
        )

    def numbers(self, numbers: NextNumber) -> NextNumber:
        return numbers._replace(
            mark_from=numbers.mark_from and self.text(numbers.mark_from),
            outliers=[outlier._replace(where=self.text(outlier.where)) for outlier in numbers.outliers],
            outstanding=[self._claim(claim) for claim in numbers.outstanding],
        )

    def _fix(self, fix: str) -> str:
        """A command cannot go to a checkout by its name, so there the reader has to fill in the path."""
        command = command_in(fix)
        if not command:
            return self.text(fix)
        portable = shell(self.text(_INTO_A_CHECKOUT.sub("cd <WORKTREE> && ", command)))
        prose = fix.removesuffix(command).removesuffix(": ")
        return advice(self.text(prose), portable) if prose else portable

    def _reword_sources(self, part: Examined) -> None:
        sources = part.survey.sources
        for name, source in sources.items():
            sources[name] = source._replace(reason=source.reason and self.text(source.reason))

    def _claim(self, claim: Outstanding) -> Outstanding:
        return claim._replace(held_by=[self.text(holder) for holder in claim.held_by])

    def _item(self, item: Item) -> Item:
        """The title of an unreadable file of asks is the error."""
        if item.record:
            return item
        return item._replace(title=self.text(item.title))
