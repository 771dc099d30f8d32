"""The numbers that this repository has handed out or reserved."""

from floodmark.numbering.claims_file import Claim as Claim
from floodmark.numbering.claims_file import describe_claim
from floodmark.numbering.claims_file import load as load
from floodmark.numbering.claims_file import save as save
from floodmark.numbering.sources.source import Evidence, Holder, Reading, reading_of


def read(evidence: Evidence) -> Reading:
    evidence.claims = load(evidence.project, evidence.series)
    return reading_of((claim.number, Holder(claim.id, describe_claim(claim))) for claim in evidence.claims)
