"""Learning how much slower the drives are than the vessel file says.

An observer with too short a lag takes late thrust for a load, answers it, and rings. This is
recursive maximum likelihood: it seeks the lag that leaves the observer least surprised.

Ringing looks like waves, and thrust that trails a wave looks like lag. Size tells them apart: late
thrust cannot feign a load as large as itself. Among real waves the vessel file's lag is used.
"""

from usv_control.control.keeping.design import Design
from usv_control.control.keeping.perception import Observer
from usv_control.estimation.smoothing import smoothing
from usv_control.estimation.wave_period import Waves, power_at
from usv_control.kernels import Row, kernel
from usv_control.vessel.frames import clip

_FIRST_DOUBT = 0.3
"""In the drives' response times."""
_FEIGNED, _REAL = 0.55, 0.8
"""The power of the load over that of the thrust, at the waves' frequency."""
_UNLEARNING_TIME = 5.0
_HARMLESS_PHASE = 0.2
"""Of the extra lag, at the bandwidth, rad."""


EXTRA, _INFORMATION = range(2)
"""Indices into a fit: the extra lag in seconds, and the inverse of its variance."""


@kernel
def drive_lag(design: Design, fit: Row) -> float:
    return design.lag + float(fit[EXTRA])


@kernel
def as_filed(design: Design, fit: Row) -> float:
    """From 1 while the drives seem as quick as the vessel file says, to 0 once they are not."""
    return clip(2.0 - design.bandwidth * float(fit[EXTRA]) / _HARMLESS_PHASE, 0.0, 1.0)


@kernel
def fit_lag(design: Design, fit: Row, observer: Observer, waves: Waves, dt: float) -> None:
    """Learn from what the observer has measured in the last `dt`."""
    slope = curvature = 0.0
    for axis in observer.axes:
        slope, curvature = slope + axis.evidence[0], curvature + axis.evidence[1]
        axis.evidence[0] = axis.evidence[1] = 0.0

    gains, scale = design.gains.learning, design.response_time
    fit[_INFORMATION] = curvature + fit[_INFORMATION] * (1.0 - smoothing(dt, gains.lag_memory))
    step = slope / (fit[_INFORMATION] + 1.0 / (_FIRST_DOUBT * scale) ** 2)
    if waves.certainty > 0.0:
        load = power_at(observer.load_spectrum, waves.frequency, design.lever)
        thrust = power_at(observer.thrust_spectrum, waves.frequency, design.lever)
        real = clip((load / (thrust + 1e-12) - _FEIGNED) / (_REAL - _FEIGNED), 0.0, 1.0)
        step += real * (-fit[EXTRA] * smoothing(dt, _UNLEARNING_TIME) - step)
    fit[EXTRA] = clip(fit[EXTRA] + step, 0.0, gains.most_lag * scale)
