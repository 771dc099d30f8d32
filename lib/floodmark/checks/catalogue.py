"""Every rule by name, and what the config says about them."""

from floodmark import config
from floodmark.checks import branch_rules, citation_rules, dangling, index_rules, project_rules, record_rules
from floodmark.checks.findings import Finding, accepts
from floodmark.checks.rule import Rule
from floodmark.errors import UsageError
from floodmark.project import Project

_TABLES = (record_rules, index_rules, branch_rules, citation_rules, dangling, project_rules)
RULES: dict[str, Rule] = {rule.name: rule for table in _TABLES for rule in table.RULES}


def check_names(project: Project) -> None:
    """Refuse a config that disables or accepts a rule that there is not."""
    for name in (*project.config.disable, *(accepted.rule for accepted in project.config.accept)):
        if name not in RULES:
            found = config.find(project.root)
            file = found[0] if found else config.FILENAME
            raise UsageError(f"{file}: unknown rule '{name}'", config.suggestion(name, RULES))


def fails(finding: Finding, strict: bool) -> bool:
    return RULES[finding.rule].decides and (strict or finding.severity == "error")


def apply_config(project: Project, findings: list[Finding]) -> tuple[list[Finding], int]:
    """The findings that stand, and how many were accepted."""
    check_names(project)
    enabled = [finding for finding in findings if finding.rule not in project.config.disable]
    standing = []
    for finding in enabled:
        if not any(accepts(acceptance, finding) for acceptance in project.config.accept):
            standing.append(finding)
    return standing, len(enabled) - len(standing)
