"""Standard results, typed as on a board, are accepted as they stand."""

import pytest
from first_tries import TRIES

NEEDS_SMALLER_STEPS = {"sample_variance_is_unbiased"}


@pytest.mark.parametrize("name", [name for name in TRIES if name not in NEEDS_SMALLER_STEPS])
def test_a_first_try_is_accepted(name):
    assert TRIES[name]().recheck()
