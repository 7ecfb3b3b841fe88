"""The wind's load from the anemometer: the vessel file's model, and a correction that is learnt."""

from typing import NamedTuple

from usv_control.estimation.smoothing import smoothing
from usv_control.kernels import Row, kernel
from usv_control.signals import Vector, Wrench
from usv_control.vessel.frames import clip
from usv_control.vessel.hull import Windage, wind_load

_GUST_TIME = 2.0
"""Only changes faster than this teach: a steady load could be anything's, s."""
_POWER_TIME = 20.0
_LIGHT_GUST = 25.0
"""The square of a change in ξ that is too small to learn much from, m⁴/s⁴."""
_MOST = 0.02
"""Of a correction, for each unit of inertia, 1/m."""


class WindModel(NamedTuple):
    correction: Row
    """c_w, added to the file's coefficients."""
    mean_shape: Row
    mean_load: Row
    gustiness: Row
    velocity: Row
    """The boat's, as late as the anemometer feels it."""


@kernel
def untrained_wind_model() -> WindModel:
    return WindModel([0.0] * 3, [0.0] * 3, [0.0] * 3, [0.0] * 3, [0.0] * 3)


@kernel
def wind_shape(air: Vector) -> Wrench:
    """ξ, the load on a hull whose coefficients are all 1."""
    return wind_load(Windage(1.0, 1.0, 1.0, False), 0.0, air)


@kernel
def expected_wind(model: WindModel, windage: Windage, yaw: float, air: Vector) -> Wrench:
    known, shape, extra = wind_load(windage, yaw, air), wind_shape(air), model.correction
    return Wrench(
        known.surge + extra[0] * shape.surge,
        known.sway + extra[1] * shape.sway,
        known.yaw + extra[2] * shape.yaw,
    )


@kernel
def train_wind_model(
    model: WindModel, axis: int, shape: float, load: float, inertia: float, rate: float, dt: float
) -> None:
    """Regress the gusts in the unexplained `load` on those in ξ."""
    share = smoothing(dt, _GUST_TIME)
    model.mean_shape[axis] += share * (shape - model.mean_shape[axis])
    model.mean_load[axis] += share * (load - model.mean_load[axis])
    gust, surprise = shape - model.mean_shape[axis], load - model.mean_load[axis]
    model.gustiness[axis] += smoothing(dt, _POWER_TIME) * (gust**2 - model.gustiness[axis])
    step = dt * rate * gust * surprise / (_LIGHT_GUST + model.gustiness[axis])
    model.correction[axis] = clip(model.correction[axis] + step, -_MOST * inertia, _MOST * inertia)
