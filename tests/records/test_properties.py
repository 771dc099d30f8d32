import random

import pytest

from properties import SEEDS, TARGETS

PIECES = [
    b"\n",
    b"\r",
    b": ",
    b" #",
    b'"',
    b"'",
    b"[",
    b"]",
    b", ",
    b"null",
    b"\\",
    b"\t",
    b"\xc2\x85",
    b"\xff",
    b"- ",
    b"&",
    b"",
]


@pytest.mark.parametrize("target", TARGETS)
def test_what_the_fuzzer_checks_holds_for_seeded_mutations(target):
    chance = random.Random(target)
    for _ in range(600):
        data = bytearray(chance.choice(SEEDS))
        for _ in range(chance.randrange(4)):
            at = chance.randrange(len(data))
            data[at : at + chance.randrange(3)] = chance.choice(PIECES)
        TARGETS[target](bytes(data))
