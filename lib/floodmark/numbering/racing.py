"""Winning a number on the shared remote, against other clones."""

import os
import time

from floodmark.errors import GitError
from floodmark.numbering.remotes import chain, claim_refs, fetching, push_url
from floodmark.numbering.survey import Survey
from floodmark.support import git

_SECONDS = 120
# A push that fails while no chain has moved may only have met a rival's lock. More of them is a refusal.
_FAILURES_WITHOUT_A_RIVAL = 3


class Race:
    def __init__(self, survey: Survey, repo: git.Repo, remote: str) -> None:
        self._survey, self._repo, self._remote = survey, repo, remote
        self._target = push_url.target(repo, remote)
        self._deadline = time.monotonic() + _SECONDS
        self._losses = 0
        self._failures = 0

    def wins(self, number: int, record_id: str) -> bool:
        """Claim on exactly the chains that were surveyed. After False, the survey has been brought up to date."""
        survey = self._survey
        surveyed = survey.chains[self._remote]
        claim = chain.new_claim(survey.project, number, record_id, explicit=number != survey.next)
        pushed = chain.push(survey.project, self._repo, self._remote, self._target, surveyed, claim)
        if pushed.returncode == 0:
            return True
        if time.monotonic() > self._deadline:
            raise GitError(f"others won every race for {_SECONDS} s")
        self._pause()
        fetching.fetch(survey.project, self._repo, self._remote, claim_refs.configured(self._repo, survey.series))
        survey.read_again()
        self._failures = self._failures + 1 if survey.chains[self._remote] == surveyed else 0
        if self._failures >= _FAILURES_WITHOUT_A_RIVAL:
            raise git.failure(pushed)
        return False

    def _pause(self) -> None:
        """For a random time, so that the losers of one race do not all meet again in the next."""
        self._losses += 1
        time.sleep(min(0.05 * self._losses, 0.5) * os.urandom(1)[0] / 255)
