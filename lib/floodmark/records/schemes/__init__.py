"""The kinds of series. Each is a module that defines a `Scheme`, and a row here."""

from floodmark.records.schemes.numbered import NUMBERED
from floodmark.records.schemes.proposal import PROPOSAL
from floodmark.records.schemes.scheme import Scheme, Transition

SCHEMES = {scheme.name: scheme for scheme in (PROPOSAL, NUMBERED)}

__all__ = ["NUMBERED", "PROPOSAL", "SCHEMES", "Scheme", "Transition"]
