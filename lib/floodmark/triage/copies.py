"""What has to hold, beyond a high score, before two problems are taken for one."""

import re

from floodmark.triage.problems import Problem
from floodmark.triage.terms import stem, stems

_TITLE_WORD = re.compile(r"[^\W_]+[+#]*")  # C, C++ and C# are three words
_ARTICLES = frozenset(("a", "an", "the"))
_NUMBER = re.compile(r"\d+(?:\.\d+)*")
# Too short or too common to be terms, yet each can turn a title into another.
_TURNING_WORD = re.compile(r"\b(?:no[tr]?|cannot|before|after|from|to)\b|n['’]t\b|(?<![\w'’])[b-z]\b[+#]*")
_FEWEST_SHARED = 3
_SAME_STATEMENT = 0.8
_FEWEST_TOLD = 2
_SHARE_TOLD = 0.75


def title_key(title: str) -> tuple[str, ...]:
    """Equal for titles that differ only in case, punctuation, articles and word endings."""
    words = _TITLE_WORD.findall(title.casefold())
    return tuple(stem(word) for word in words if word not in _ARTICLES) or (title.casefold(),)


def could_be_one(one: Problem, other: Problem) -> bool:
    """Whether the words that they share are the problem, and not a template with its blanks filled differently."""
    if len(set(stems(one.text)) & set(stems(other.text))) < _FEWEST_SHARED:
        return False
    if _titles_conflict(one, other):
        return False
    if _has_own_subject(one, other) and _has_own_subject(other, one):
        return False
    return _is_title_told(one, other) or _is_title_told(other, one)


def _titles_conflict(one: Problem, other: Problem) -> bool:
    """They name different versions; or they have the same terms, and what terms cannot see tells them apart."""
    my_numbers, their_numbers = (set(_NUMBER.findall(problem.title)) for problem in (one, other))
    if my_numbers - their_numbers and their_numbers - my_numbers:
        return True
    mine, theirs = (stems(_NUMBER.sub(" ", problem.title)) for problem in (one, other))
    if mine == theirs:
        return my_numbers != their_numbers or _turning_words(one) != _turning_words(other)
    # With no statement to go by, "A blocks B" is not "B blocks A".
    return sorted(mine) == sorted(theirs) and not (one.statement and other.statement)


def _turning_words(problem: Problem) -> list[str]:
    return _TURNING_WORD.findall(problem.title.casefold())


def _has_own_subject(problem: Problem, other: Problem) -> bool:
    """It has a word in both its title and its statement that the other never uses, such as a platform's name."""
    subject = set(stems(problem.title))
    if problem.statement:
        subject &= set(stems(problem.statement))
    return not subject <= set(stems(other.text))


def _is_title_told(problem: Problem, other: Problem) -> bool:
    """The other says what this title says. Boilerplate has little to do with the title above it."""
    title = set(stems(problem.title))
    if title and title <= set(stems(other.text)):
        return True
    mine, theirs = set(stems(problem.statement)), set(stems(other.statement))
    told = len(title & theirs)
    if len(mine & theirs) >= _SAME_STATEMENT * len(mine | theirs):
        return told >= _FEWEST_TOLD
    return told >= max(_FEWEST_TOLD, _SHARE_TOLD * len(title))
