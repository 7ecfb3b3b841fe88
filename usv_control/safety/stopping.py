"""Where the boat would go if it were told to hold now."""

import math

from usv_control.control.capability import Capability
from usv_control.control.handover import FADE_TIME
from usv_control.control.keeping.weathervane import ASTERN_SECTOR, ASTERN_SHARE
from usv_control.estimation.smoothing import share_of
from usv_control.signals import NO_WRENCH, Odometry, Vector, Velocity, Wrench
from usv_control.vessel.description import Vessel
from usv_control.vessel.frames import clip, to_body, to_earth
from usv_control.vessel.hull import acceleration, resistance
from usv_control.vessel.wrenches import toward

_LOAD_TIME = 2.0
_GUST_FACTOR, _FURTHER_GUST_FACTOR = 1.5, 1.15
"""On the usual load; and at least, on one that is a gust already."""
_WEATHER_TIME = 30.0
_BRAKING_SHARE = 0.5
"""Of the thrust that there is; the rest is left for the heading and for errors in the model."""
_BRAKING_TIME = 1.0
_SETTLING_TIME = 2.0
_DETECTION_TIME = 0.1
_STRETCH = 1.25
"""For a boat that is heavier, or has less drag, than its file says."""
_STEP, _FEWEST_STEPS, _MOST_STEPS = 0.1, 20, 200


class Stopping:
    """Learns the push of wind and current from the boat's motion, so it needs no anemometer."""

    def __init__(self, vessel: Vessel, margin: float) -> None:
        self._hull, self._lag = vessel.hull, vessel.drive_lag
        thrusters, self._lever = vessel.propulsion.thrusters, vessel.propulsion.lever
        self._slew = _BRAKING_SHARE * sum(thruster.slew for thruster in thrusters)
        self._has_room = margin >= vessel.length
        self._pause = max(thruster.reversal_pause for thruster in thrusters)
        self.reaction_time = _DETECTION_TIME + FADE_TIME + self._lag + self._pause
        self.load = Vector(0.0, 0.0)
        self._usual_load = self._observed_for = 0.0
        self._applied = NO_WRENCH
        self._last: Odometry | None = None

    def observe(self, odometry: Odometry, achieved: Wrench) -> None:
        last, self._last = self._last, odometry
        if last is None or not 0.0 < (dt := odometry.stamp - last.stamp) < _LOAD_TIME:
            return
        self._applied = toward(self._applied, achieved, share_of(dt, self._lag))
        inertia, water = self._hull.inertia, resistance(self._hull, *odometry.velocity)
        du, dv, dr = (new - old for new, old in zip(odometry.velocity, last.velocity, strict=True))
        east, north = to_earth(
            odometry.pose.yaw,
            inertia.surge * du / dt + water.surge - self._applied.surge,
            (inertia.sway * dv + inertia.sway_yaw * dr) / dt + water.sway - self._applied.sway,
        )
        share, (x, y) = share_of(dt, _LOAD_TIME), self.load
        self.load = Vector(x + share * (east - x), y + share * (north - y))
        self._observed_for += dt
        slowly = share_of(dt, min(self._observed_for, _WEATHER_TIME))
        self._usual_load += slowly * (math.hypot(*self.load) - self._usual_load)

    def horizon(self, speed: float, thrust: Wrench, able: Capability) -> float:
        """Seconds within which the boat has stopped, if it can stop at all."""
        inertia, drag = self._hull.inertia, self._hull.drag
        brake = _BRAKING_SHARE * able.astern + (drag.x_u + drag.xu_u * speed) * speed / 2 + 1e-9
        ramp = (abs(thrust.surge) + brake) / self._slew
        return self.reaction_time + ramp + inertia.surge * speed / brake + _SETTLING_TIME

    def track(
        self, odometry: Odometry, thrust: Wrench, able: Capability, turn_rate: float
    ) -> list[Vector]:
        """`thrust` goes on until the boat reacts; then it brakes, while the weather freshens.

        A boat that cannot push sideways also turns to the weather, at up to `turn_rate`.
        """
        (x, y, yaw), velocity = odometry.pose, odometry.velocity
        horizon = self.horizon(math.hypot(velocity.surge, velocity.sway), thrust, able)
        steps = int(clip(horizon / _STEP, _FEWEST_STEPS, _MOST_STEPS))
        dt, dead_time = horizon / steps, _DETECTION_TIME + self._lag
        track, paused = [Vector(x, y)], 0.0
        swings, strength = able.pivots and not able.crabs, math.hypot(*self.load)
        gust = self._gust_factor(strength)
        freshened = Vector(gust * self.load.x, gust * self.load.y)
        # The speed of a drift is learnt with the load, and owes nothing to the mass.
        stretch_abeam = 1.0 if gust * strength > able.sideways else _STRETCH
        may_back = strength < ASTERN_SHARE * able.astern
        for step in range(steps):
            load = to_body(yaw, *freshened)
            if step * dt >= dead_time:
                turn = _to_the_weather(load, may_back) if swings else 0.0
                brake = self._brake(velocity, load, clip(turn, -turn_rate, turn_rate), able)
                thrust, paused = self._ease(thrust, brake, paused, dt)
            water = resistance(self._hull, *velocity)
            du, dv, dr = acceleration(
                self._hull.inertia,
                Wrench(
                    thrust.surge + load.x - water.surge,
                    thrust.sway + load.y - water.sway,
                    thrust.yaw - water.yaw,
                ),
            )
            u, v, r = velocity
            velocity = Velocity(_step(u, du * dt), _step(v, dv * dt), _step(r, dr * dt))
            yaw += velocity.yaw_rate * dt
            east, north = to_earth(
                yaw, _STRETCH * (u + velocity.surge), stretch_abeam * (v + velocity.sway)
            )
            x, y = x + east * dt / 2, y + north * dt / 2
            track.append(Vector(x, y))
        return track

    def _gust_factor(self, strength: float) -> float:
        if self._observed_for < _WEATHER_TIME:
            return _GUST_FACTOR
        usual = self._usual_load / (strength + 1e-9)
        return clip(_GUST_FACTOR * usual, _FURTHER_GUST_FACTOR, _GUST_FACTOR)

    def _brake(self, velocity: Velocity, load: Vector, turn: float, able: Capability) -> Wrench:
        inertia = self._hull.inertia
        surge = -inertia.surge * velocity.surge / _BRAKING_TIME - load.x
        sway = -inertia.sway * velocity.sway / _BRAKING_TIME - load.y
        yaw = inertia.yaw * (turn - velocity.yaw_rate) / _BRAKING_TIME
        yaw += resistance(self._hull, 0.0, 0.0, turn).yaw
        brake = able.limit(Wrench(surge, 0.0, yaw), _BRAKING_SHARE)
        # Sideways thrust meets a lasting load, for which the keeper spares nothing.
        return brake._replace(sway=clip(sway, -able.sideways, able.sideways))

    def _ease(
        self, thrust: Wrench, brake: Wrench, paused: float, dt: float
    ) -> tuple[Wrench, float]:
        """One step from `thrust` toward `brake`, through the hand-over, the ramp and the pause.

        The allocation serves the moment first, so the force gets what that leaves of the ramp.
        Behind a margin of a length, the turn may count on the other half of the ramp.
        """
        fade, ramp = share_of(dt, FADE_TIME), self._slew * dt
        spare = ramp if self._has_room else 0.0
        most = (ramp + spare) * self._lever
        turn = clip(fade * (brake.yaw - thrust.yaw), -most, most)
        ramp -= max(abs(turn) / self._lever - spare, 0.0)
        surge, sway = brake.surge - thrust.surge, brake.sway - thrust.sway
        share = min(fade, ramp / (math.hypot(surge, sway) + 1e-9))
        eased = Wrench(thrust.surge + share * surge, thrust.sway + share * sway, thrust.yaw + turn)
        if paused < self._pause and eased.surge * thrust.surge <= 0.0:
            return eased._replace(surge=0.0), paused + dt
        return eased, paused


def _to_the_weather(load: Vector, may_back: bool) -> float:
    """The turn that puts the bow into `load`, or the stern if the keeper would choose that."""
    by_the_stern = math.atan2(load.y, load.x)
    if may_back and abs(by_the_stern) < ASTERN_SECTOR:
        return by_the_stern
    return math.atan2(-load.y, -load.x)


def _step(value: float, change: float) -> float:
    """One Euler step, kept finite where stiff drag would make it diverge."""
    return clip(value + change, -50.0, 50.0)
