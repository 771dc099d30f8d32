"""The three conditions, as far as rules can judge them: only a candidate's own admission counts against it."""

import re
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
_NEGATED = re.compile(
    r"(?:\bnot|n't|\bnever|no longer|more than|\bif|\blooks?|\bseem(?:s|ed)?"
    r"|\b(?:says?|said|reports?|claims?|shows?|prints?|logs?))(?: \w+){0,2}:? $|[\"'“`]$",
    re.IGNORECASE,
)


def applicable(candidate: Candidate) -> list[Condition]:
    """A live session, a check or a request may well be the first time."""
    return list(CONDITIONS if candidate.evidence_source == "archived-session" else CONDITIONS[1:])


def first_failure(candidate: Candidate) -> Failure | None:
    evidence = candidate.evidence.replace("’", "'")
    for condition in applicable(candidate):
        admission = re.compile(rf"\b(?:{condition.admission})(?!\w)", re.IGNORECASE)
        rest = admission.sub(
            lambda said: " once " if "once" in said[0] and evidence.count("once") > 1 else " ", evidence
        )
        if re.search(rf"\b(?:{condition.doubt})(?!\w)", rest, re.IGNORECASE):
            continue
        for sentence in re.finditer(r"\S.*?(?:[.!?](?=\s)|$)", evidence):
            found = admission.search(sentence[0])
            if found and not _NEGATED.search(sentence[0][: found.start()][-80:]):
                return Failure(condition, condition.reason, candidate.evidence[sentence.start() : sentence.end()])
    return None
