"""A success signal: `avg_session_cost_usd OP NUMBER over N sessions`."""

import operator
import re
from decimal import Decimal
from typing import NamedTuple

from floodmark.errors import RefusalError

_METRIC = "avg_session_cost_usd"
_FORM = f"write it as: {_METRIC} OP NUMBER over N sessions"
_OPERATORS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_SHAPE = re.compile(r"(\w+) ?([<>=!]+) ?(\S+) over (\S+) sessions?")


class Predicate(NamedTuple):
    comparison: str
    threshold: Decimal
    sessions: int

    def __str__(self) -> str:
        return f"{_METRIC} {self.comparison} {self.threshold:f} over {self.sessions} sessions"

    def holds_for(self, average: Decimal) -> bool:
        return bool(_OPERATORS[self.comparison](average, self.threshold))


def parse(text: str) -> Predicate:
    match = _SHAPE.fullmatch(" ".join(text.split()))
    if match is None:
        raise RefusalError(f"'{text}' is not a predicate", _FORM)
    metric, comparison, threshold, sessions = match.groups()
    if metric != _METRIC:
        raise RefusalError(f"the only metric is {_METRIC}, not '{metric}'", _FORM)
    if comparison not in _OPERATORS:
        raise RefusalError(f"'{comparison}' is not one of the operators {' '.join(_OPERATORS)}", _FORM)
    if not re.fullmatch(r"[0-9]*\.?[0-9]+", threshold[:99]) or len(threshold) > 99 or not Decimal(threshold):
        raise RefusalError(f"the threshold must be a positive number, not '{threshold}'", _FORM)
    if not re.fullmatch(r"[0-9]{1,9}", sessions) or not int(sessions):
        raise RefusalError(f"the count of sessions must be a positive whole number, not '{sessions}'", _FORM)
    return Predicate(comparison, Decimal(threshold), int(sessions))
