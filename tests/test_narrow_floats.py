"""The encodings of the floats of 16 bits and fewer."""

import math
import random
import struct

import pytest

from shaderlens.model import types
from shaderlens.model.narrow_floats import encode, rounded


@pytest.mark.parametrize(
    ("kind", "number", "code"),
    [
        (types.E4M3, 448, 0x7E),
        (types.E4M3, 1e9, 0x7E),
        (types.E4M3, 2**-9, 1),
        (types.E5M2, 57344, 0x7B),
        (types.E5M2, -math.inf, 0xFC),
        (types.E2M1, -6, 0xF),
        (types.E2M1, 2.5, 4),
        (types.E2M3, 7.5, 0x1F),
        (types.E3M2, 28, 0x1F),
        (types.UE8M0, 1, 127),
        (types.MXINT8, -1, 0xC0),
    ],
)
def test_the_codes_of_the_formats_specifications(kind, number, code):
    assert encode(number, kind) == code


def test_a_bfloat_is_the_rounded_top_of_a_float():
    rng = random.Random(0)
    for bits in (rng.randrange(0x7F000000) for _ in range(500)):
        (number,) = struct.unpack("<f", struct.pack("<I", bits))
        assert encode(number, types.BFLOAT16) == (bits + 0x7FFF + (bits >> 16 & 1)) >> 16
        assert encode(rounded(number, types.BFLOAT16), types.BFLOAT16) == encode(
            number, types.BFLOAT16
        )
