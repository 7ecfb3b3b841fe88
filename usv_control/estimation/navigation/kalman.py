"""The two steps of a Kalman filter, for real or complex states.

A complex state holds east + i·north. Its covariance is that of each axis.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


class Gaussian(NamedTuple):
    mean: Array
    covariance: Array

    def moved(self, mean: Array, jacobian: Array, noise: tuple[float, ...]) -> "Gaussian":
        return Gaussian(mean, jacobian @ self.covariance @ jacobian.conj().T + np.diag(noise))

    def variance(self, view: Array) -> float:
        """Of `view` · state, for a real `view`."""
        return float((view @ self.covariance @ view).real)

    def corrected(self, view: Array, innovation: complex, noise: float) -> "Gaussian":
        link = self.covariance @ view
        gain = link / ((view @ link).real + noise)
        covariance = self.covariance - gain[:, None] * link.conj()
        return Gaussian(self.mean + gain * innovation, (covariance + covariance.conj().T) / 2)

    def forgetting(self, index: int, value: complex, variance: float) -> "Gaussian":
        """One state starts afresh, unrelated to the others."""
        mean, covariance = self.mean.copy(), self.covariance.copy()
        covariance[index, :] = covariance[:, index] = 0.0
        mean[index], covariance[index, index] = value, variance
        return Gaussian(mean, covariance)

    def at_least(self, index: int, variance: float) -> "Gaussian":
        covariance = self.covariance.copy()
        covariance[index, index] = max(covariance[index, index].real, variance)
        return Gaussian(self.mean, covariance)
