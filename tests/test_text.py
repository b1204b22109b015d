"""Places in a text, and its pieces, are after any edits what they are in a new one."""

import pickle
import random
import re

import pytest

from shaderlens.incremental.pieces import Cut, Piece
from shaderlens.source.sequences import common_ends, common_text, overlaps
from shaderlens.source.text import Source

SEEDS = range(8)


def some_text(rng, size):
    return "".join(rng.choices("ab;\né\N{GRINNING FACE}", (30, 30, 2, 2, 1, 1), k=size))


def edits(rng):
    source = Source("a", some_text(rng, 9000))
    for _ in range(60):
        start = rng.randint(0, len(source.text))
        end = min(start + rng.choice((0, 1, 9, 1500)), len(source.text))
        source = source.edited(start, end, some_text(rng, rng.choice((0, 1, 9, 1500))))
        yield source


@pytest.mark.parametrize("seed", SEEDS)
def test_lines_and_positions(seed):
    rng = random.Random(seed)
    for source in edits(rng):
        lines = source.text.split("\n")
        for offset in (0, len(source.text), rng.randint(0, len(source.text))):
            before = source.text[:offset].split("\n")
            line, column = len(before) - 1, len(before[-1])
            assert source.position(offset) == (line, column)
            assert source.encoded_position(offset, "utf-8") == (line, len(before[-1].encode()))
            assert (source.line_start(line), source.line(line)) == (offset - column, lines[line])
        assert (source.line_start(len(lines)), source.line(len(lines))) == (len(source.text), "")


@pytest.mark.parametrize("seed", SEEDS)
def test_recutting(seed):
    cut, before = Cut(), ""
    for source in edits(random.Random(seed)):
        text, old = source.text, cut.pieces
        pieces = cut.recut(text, lambda text, start: text.find(";", start) + 1 or len(text), Piece)
        assert [each.text for each in pieces] == re.findall("[^;]*;|[^;]+", text)
        assert common_text(before, text) == common_ends(before, text)
        assert (
            len(set(old) & set(pieces))
            >= sum(common_ends([each.text for each in old], [each.text for each in pieces])) - 1
        )
        before = text


@pytest.mark.parametrize("seed", SEEDS)
def test_overlaps(seed):
    def covered(ranges):
        return [each for start, end in ranges for each in range(start, end)]

    rng = random.Random(seed)
    ends = [sorted(rng.sample(range(60), 16)) for _ in range(2)]
    one, other = (list(zip(each[::2], each[1::2])) for each in ends)
    assert covered(overlaps(one, other)) == sorted({*covered(one)} & {*covered(other)})


def test_another_process_gets_the_lines_of_the_whole_file():
    excerpt = pickle.loads(pickle.dumps(Source("a", "one\ntwo").blanked([(0, 5)])))
    assert (excerpt.path, excerpt.line(1)) == ("a", "two")
