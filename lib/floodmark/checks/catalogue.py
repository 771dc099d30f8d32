"""Every rule by name, and what the config says about them."""

from collections.abc import Iterable
from functools import cache

from floodmark import config
from floodmark.checks import branch_rules, citation_rules, link_rules, record_rules
from floodmark.checks.rule import Context, Finding, Rule, accepts
from floodmark.project import Project
from floodmark.records import scheme
from floodmark.support.errors import UsageError

OF_ONE_TREE = (*record_rules.RULES, *link_rules.RULES)
"""These can be asked of any commit. The rest are about where this checkout stands."""
_GENERAL = {rule.name: rule for rule in (*OF_ONE_TREE, *branch_rules.RULES, *citation_rules.RULES)}


def findings(context: Context, rules: Iterable[Rule] = _GENERAL.values()) -> list[Finding]:
    """What these rules find, and those of the series' own scheme."""
    chosen = {rule.name: rule for rule in (*rules, *context.inventory.series.scheme.rules())}
    return [finding for rule in chosen.values() for finding in rule.check(rule, context)]


@cache
def every_rule() -> dict[str, Rule]:
    return _GENERAL | {rule.name: rule for name in scheme.SCHEMES for rule in scheme.named(name).rules()}


def rule_named(name: str) -> Rule:
    return _GENERAL.get(name) or every_rule()[name]


def check_names(project: Project) -> None:
    """Refuse a config that disables or accepts a rule that there is not."""
    for name in (*project.config.disable, *(accepted.rule for accepted in project.config.accept)):
        if name not in _GENERAL and name not in every_rule():
            raise UsageError(
                f"{config.place_in(project.root)}: unknown rule '{name}'", config.suggestion(name, every_rule())
            )


def fails(finding: Finding, strict: bool) -> bool:
    return rule_named(finding.rule).decides and (strict or finding.severity == "error")


def apply_config(project: Project, found: list[Finding]) -> tuple[list[Finding], int]:
    """The findings that stand, and how many were accepted."""
    check_names(project)
    blind = ("survey-incomplete", "error")  # a gate that could not judge does not pass, whatever is disabled
    enabled = [one for one in found if one.rule not in project.config.disable or (one.rule, one.severity) == blind]
    standing = [finding for finding in enabled if not any(accepts(one, finding) for one in project.config.accept)]
    return standing, len(enabled) - len(standing)
