import numpy as np
import pytest

from clwidgets.core.blocks import VALUES_PER_BLOCK, map_blocks

TALL = np.arange(20 * VALUES_PER_BLOCK, dtype=np.int32).reshape(-1, 64)


def test_many_blocks_give_the_result_of_one():
    offsets = np.arange(len(TALL))
    sums, firsts = map_blocks(lambda b, o: (b.sum(axis=1) + o, b[:, :2]), TALL, offsets)
    np.testing.assert_array_equal(sums, TALL.sum(axis=1) + offsets)
    np.testing.assert_array_equal(firsts, TALL[:, :2])


@pytest.mark.parametrize("failing", [0, 1, 2, 7, 19])
def test_a_failure_in_any_block_is_raised(failing):
    def first_column(block):
        if block[0, 0] == failing * VALUES_PER_BLOCK:
            raise ValueError("this block")
        return block[:, 0]

    with pytest.raises(ValueError, match="this block"):
        map_blocks(first_column, TALL)
