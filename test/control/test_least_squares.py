import numpy as np
import pytest
from scipy.optimize import lsq_linear

from usv_control.control.least_squares import Column, solve_bounded
from usv_control.signals import Wrench


@pytest.mark.parametrize("count", range(1, 9))
def test_agrees_with_scipy_on_random_problems(count):
    rng = np.random.default_rng(count)
    for _ in range(60):
        units = rng.normal(size=(3, count))
        weights, preferred = rng.uniform(0.1, 1, count), rng.normal(0, 50, count)
        low = rng.uniform(-100, 20, count)
        high = low + rng.uniform(1, 200, count)
        give, wanted = 10.0 ** rng.uniform(-6, 0, 3), rng.normal(0, 150, 3)

        rows = np.vstack([np.diag(weights**-0.5), units / np.sqrt(give)[:, None]])
        targets = np.concatenate([preferred / np.sqrt(weights), wanted / np.sqrt(give)])
        expected = lsq_linear(rows, targets, (low, high), "bvls", tol=1e-14, max_iter=100).x

        columns = [
            Column(Wrench(*units[:, k]), weights[k], low[k], high[k], preferred[k])
            for k in range(count)
        ]
        assert solve_bounded(columns, Wrench(*give), Wrench(*wanted)) == pytest.approx(
            expected, abs=1e-3
        )
