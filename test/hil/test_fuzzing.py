import pytest

from hil.fuzzing import PARSERS, fuzz


@pytest.mark.parametrize("parser", PARSERS)
def test_a_parser_survives_garbage_and_finds_the_next_good_frame(parser):
    tally = fuzz(parser, seed=0, go_on=lambda tally: tally.cases < 1500)
    assert tally.largest_state_bytes > 0
