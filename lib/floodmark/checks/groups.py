"""Findings as people read them: collisions first and each once, and many findings with one fix as one entry."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from floodmark.checks import catalogue
from floodmark.checks.fixes import Fix
from floodmark.checks.rule import Finding, Holder, Severity
from floodmark.records import layouts
from floodmark.support.tally import grouped

# In the order in which they speak for a collision that several of them found.
_COLLISION_RULES = ("stale-copy", "duplicate-number", "branch-collision")


class FindingGroup(NamedTuple):
    """One collision, or all the findings of one rule that have the same fix."""

    findings: list[Finding]
    rule: str
    severity: Severity
    fix: Fix
    holders: tuple[Holder, ...]
    message: str
    series: str = ""
    fixes: Sequence[Fix] = ()
    """In an overview, a collision has its series' name if there are several, and a fix for each record that moves."""

    @property
    def is_collision(self) -> bool:
        return self.rule in _COLLISION_RULES


def in_groups(findings: Iterable[Finding]) -> list[FindingGroup]:
    """The most important first: collisions, then other errors, then warnings."""
    alike = grouped(
        distinct_findings(findings),
        lambda one: one if one.rule in _COLLISION_RULES else (one.severity, one.rule, one.remedy),
    )
    entries = []
    for group in alike.values():
        first = group[0]
        message = catalogue.rule_named(first.rule).summary if len(group) > 1 else first.message
        entries.append(FindingGroup(group, first.rule, first.severity, first.remedy, first.holders, message))
    return sorted(entries, key=lambda entry: (not entry.is_collision, entry.severity))


def distinct_findings(findings: Iterable[Finding]) -> list[Finding]:
    """The findings, with those that are about one collision made one."""
    groups: list[list[Finding]] = []
    by_record: dict[tuple[int | None, str], list[Finding]] = {}
    for finding in findings:
        if finding.rule not in _COLLISION_RULES:
            groups.append([finding])
            continue
        records = [(finding.number, path) for path in finding.paths]
        group = next((by_record[record] for record in records if record in by_record), [])
        if not group:
            groups.append(group)
        group.append(finding)
        by_record |= dict.fromkeys(records, group)
    return [_as_one(group) if len(group) > 1 else group[0] for group in groups]


def number_label(finding: Finding) -> str:
    """A finding's number, as its series writes it."""
    for path in finding.paths:
        name = layouts.name_of(path)
        if name and name.number == finding.number:
            return name.short_id
    return "" if finding.number is None else str(finding.number)


def _as_one(group: list[Finding]) -> Finding:
    """A record moves if any of the most severe findings says so."""
    first, *_ = group = sorted(group, key=_right_to_speak)
    moving = {holder.path for one in group if one.severity == first.severity for holder in one.holders if holder.moves}
    alike = grouped((holder for one in group for holder in one.holders), lambda holder: holder.path)
    holders = [holder._replace(moves=holder.moves or holder.path in moving) for holder, *_ in alike.values()]
    return first._replace(
        paths=tuple(dict.fromkeys(path for one in group for path in one.paths)),
        refs=tuple(dict.fromkeys(ref for one in group for ref in one.refs)),
        holders=tuple(sorted(holders, key=lambda holder: holder.moves or bool(holder.idle))),
    )


def _right_to_speak(finding: Finding) -> tuple[str, bool, bool, int]:
    """Sorts first the finding that should describe a collision: an error that can be fixed in this tree."""
    is_for_another_branch = bool(finding.holders) and not any(one.moves and one.is_here for one in finding.holders)
    is_all_here = all(holder.is_here for holder in finding.holders)
    return finding.severity, is_for_another_branch, is_all_here, _COLLISION_RULES.index(finding.rule)


def with_stale_copies_first(findings: list[Finding]) -> list[Finding]:
    """A stale copy is to be removed, so nothing may also tell it to renumber."""
    removals = {finding.paths[0]: finding.remedy for finding in findings if finding.rule == "stale-copy"}
    kept = []
    for finding in findings:
        copy = min(removals.keys() & set(finding.paths), default=None)
        if copy and finding.rule == "duplicate-number":
            kept.append(finding._replace(remedy=removals[copy], holders=()))
        elif finding.rule not in ("branch-collision", "claim-conflict") or finding.paths[0] not in removals:
            kept.append(finding)
    return kept
