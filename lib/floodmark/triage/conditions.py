"""The three conditions, as far as rules can judge them: only a candidate's own admission counts against it."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from floodmark.triage.candidates import Candidate


class Condition(NamedTuple):
    name: str
    code: str
    reason: str
    admission: str
    doubt: str
    """Words anywhere else in the evidence that make the admission unsafe to act on."""


class Failure(NamedTuple):
    condition: Condition
    reason: str
    excerpt: str


CONDITIONS = (
    Condition(
        "repeated-pattern",
        "weak-recurrence",
        "it happened only once",
        r"(?:happened|occurred|seen|saw|observed|noticed)(?: (?:it|this|only|just|exactly))* (?:once|one time)"
        r"(?! (?:a|an|per|every|each|more|again|the|we|it)\b)"
        r"|one-off(?=[.,;]|$| (?:incident|event|glitch|occurrence|failure|in|on|during)\b)"
        r"|(?:single|only one|isolated) (?:occurrence|incident|instance)"
        r"|(?:has not|hasn't|did not|didn't|never) (?:recur(?:red)?|happen(?:ed)? (?:again|since))"
        r"|(?:^|(?<=[,;] ))(?:only|just) (?:once|one time)"
        r"|(?:in |only )(?:a single|only one|just one|one) session(?= only|[.,;]|$)",
        r"once|twice|again|(?:two|three|four|five|[2-9]|many|other) \w+s|"
        r"every|repeated\w*|recurr?\w+|keeps|several|multiple|daily|nightly|weekly"
        r"|\w+ times|S-\d+\b.*\bS-\d+",
    ),
    Condition(
        "meaningful-consequence",
        "weak-consequence",
        "nothing goes wrong without it",
        r"nothing (?:actually |really )?(?:breaks|broke|fails|(?:goes|went) wrong|is (?:broken|affected))"
        r"|no (?:real |practical |functional |actual |user )?(?:impact|harm|consequences?)|harmless|nice[- ]to[- ]have"
        r"|(?:purely|only|just) (?:cosmetic|aesthetic)|cosmetic only|(?:does not|doesn't) affect anything",
        r"but|however|yet|until|even|so|outages?|fail\w*|crash\w*|los(?:e|es|t|s)|corrupt\w*|wast\w+|block\w+|costs?",
    ),
    Condition(
        "operator-actionable",
        "not-actionable",
        "there is no concrete change to approve",
        r"no (?:concrete|specific|clear|proposed) (?:change|fix|action|proposal|solution)"
        r"|no action (?:is )?(?:needed|required)"
        r"|(?:not sure|no idea|unclear|don't know) what (?:to|we should|should|could|we could) (?:do|change|be done)"
        r"|(?:just|only) an observation"
        r"|nothing (?:concrete |specific )?(?:to (?:change|do|approve|propose)(?! with)|we can do)",
        r"propos(?:e|al:)|we should|fix:|instead|suggest",
    ),
)
_SENTENCE = re.compile(r"\S.*?(?:[.!?](?=\s)|$)")
_NEGATED = re.compile(
    r"(?:\bnot|n't|\bnever|no longer|more than|\bif|\blooks?|\bseem(?:s|ed)?"
    r"|\b(?:says?|said|reports?|claims?|shows?|prints?|logs?))(?: \w+){0,2}:? $|[\"'“`]$",
    re.IGNORECASE,
)


def applicable(candidate: Candidate) -> Sequence[Condition]:
    if candidate.evidence_source == "archived-session":
        return CONDITIONS
    return CONDITIONS[1:]  # a live session, a check or a request may well be the first time


def first_failure(candidate: Candidate) -> Failure | None:
    evidence = candidate.evidence.replace("’", "'")
    for condition in applicable(candidate):
        if _is_in_doubt(condition, evidence):
            continue
        for sentence in _SENTENCE.finditer(evidence):
            if _admits(condition, sentence[0]):
                return Failure(condition, condition.reason, candidate.evidence[sentence.start() : sentence.end()])
    return None


def _is_in_doubt(condition: Condition, evidence: str) -> bool:
    def blanked(admission: re.Match[str]) -> str:
        if "once" in admission[0] and evidence.count("once") > 1:  # "once on Monday, once on Tuesday"
            return " once "
        return " "

    rest = _phrases(condition.admission).sub(blanked, evidence)
    return bool(_phrases(condition.doubt).search(rest))


def _admits(condition: Condition, sentence: str) -> bool:
    admission = _phrases(condition.admission).search(sentence)
    if admission is None:
        return False
    lead_in = sentence[: admission.start()][-80:]
    return not _NEGATED.search(lead_in)


def _phrases(alternatives: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{alternatives})(?!\w)", re.IGNORECASE)
