"""What can go wrong, and what an operator might do. Each starts now and returns how to end it."""

import math
from collections.abc import Callable
from dataclasses import replace
from random import Random

import numpy as np
import shapely

from hil.campaign.referee import Referee
from hil.campaign.world import World, next_waypoint
from hil.trial import Trial
from usv_control.graph import topics
from usv_control.graph.table import SERVICES
from usv_control.safety.reports import FOLLOWER, KEEPER, MISSION, MONITOR, Mode
from usv_control.signals import (
    Battery,
    FramedPoints,
    Goal,
    Joystick,
    Odometry,
    Pose,
    StampedVelocity,
    StampedWrench,
    Thrusts,
    Velocity,
    Wrench,
)
from usv_control.vessel.frames import to_body, wrap

Ending = Callable[[], object]

_NODES = (FOLLOWER, KEEPER, MISSION, MONITOR, "thrusters")
_QUICKEST_RESTART = 0.5


def _nothing() -> None:
    pass


class Mishaps:
    """Each takes the seconds for which it will last."""

    def __init__(self, trial: Trial, referee: Referee, world: World, rng: Random) -> None:
        self._trial, self._referee, self._world, self._rng = trial, referee, world, rng
        self.kinds: tuple[Callable[[float], Ending], ...] = (
            *(self.lose_a_node,) * 4,
            *(self.bad_odometry, self.operator_request, self.outside_reference) * 2,
            self.hostile_policy,
            self.mad_controller,
            self.kill_switch,
            self.rc_takeover,
            self.intruder,
            self.dead_thruster,
            self.dead_anemometer,
            self.flat_battery,
            self.manual_control,
        )

    def lose_a_node(self, seconds: float) -> Ending:
        trial, name = self._trial, self._rng.choice(_NODES)
        process = trial.processes[name]
        how = self._rng.choice((process.terminate, process.kill, process.freeze))
        if not process.running:
            return _nothing
        lasting = seconds > _QUICKEST_RESTART
        (how if lasting else process.freeze)()
        vital = name in (MONITOR, "thrusters")
        if lasting and vital:
            self._referee.expect_no_thrust(0.25)
        elif lasting and name == FOLLOWER:
            self._expect(0.35, "a hold", lambda: trial.mode is not Mode.FOLLOW, seconds)
        recover = process.thaw if process.alive else lambda: trial.restart(name)
        return self._handicap("node", recover) if vital else recover

    def bad_odometry(self, seconds: float) -> Ending:
        trial, rng = self._trial, self._rng
        jump, skew = rng.uniform(4, 30), rng.choice((-1, 1)) * rng.uniform(1, 3600)
        flaws: tuple[Callable[[Odometry], Odometry | None], ...] = (
            lambda _: None,
            lambda good: replace(good, pose=good.pose._replace(x=math.nan)),
            lambda good: replace(good, velocity=good.velocity._replace(yaw_rate=math.inf)),
            lambda good: replace(good, pose=good.pose._replace(x=good.pose.x + jump)),
            lambda good: replace(good, position_sd=50.0),
            lambda good: replace(good, frame="odom"),
            lambda good: replace(good, stamp=good.stamp + skew),
        )
        if topics.ODOM in trial.scheduler.filters:
            return _nothing
        trial.tamper(topics.ODOM, rng.choice(flaws))
        self._expect(
            0.5, "zero thrust", lambda: trial.mode not in (Mode.HOLD, Mode.FOLLOW), seconds
        )
        return self._handicap("odometry", lambda: trial.mend(topics.ODOM))

    def hostile_policy(self, _: float) -> Ending:
        """Steers for the nearest point of the fence at full thrust, from now on."""
        trial, edge = self._trial, self._world.fence.area.boundary
        full = sum(thruster.forward for thruster in self._world.vessel.thrusters)

        def charge(asked: StampedWrench) -> StampedWrench:
            (x, y, yaw), yaw_rate = trial.boat.pose, trial.boat.velocity.yaw_rate
            east, north = shapely.shortest_line(edge, shapely.Point(x, y)).coords[0]
            bearing = math.atan2(north - y, east - x)
            push = to_body(yaw, full * math.cos(bearing), full * math.sin(bearing))
            turn = full * (wrap(bearing - yaw) - 0.3 * yaw_rate) / 2
            return replace(asked, wrench=Wrench(push.x, push.y, turn))

        trial.tamper(topics.FOLLOWER_WRENCH, charge)
        return _nothing

    def mad_controller(self, _: float) -> Ending:
        trial = self._trial
        topic = self._rng.choice((topics.FOLLOWER_WRENCH, topics.KEEPER_WRENCH))
        value = self._rng.choice(
            (math.nan, math.inf, 1e300 if topic is topics.FOLLOWER_WRENCH else math.nan)
        )
        if topic in trial.scheduler.filters:
            return _nothing
        trial.tamper(topic, lambda asked: replace(asked, wrench=Wrench(value, 0.0, value / 1e298)))
        return lambda: trial.mend(topic)

    def kill_switch(self, _: float) -> Ending:
        if self._trial.processes[MONITOR].running:
            self._referee.expect_no_thrust(0.05)
        self._trial.send(topics.ESTOP, True)
        return lambda: self._trial.send(topics.ESTOP, False)

    def rc_takeover(self, seconds: float) -> Ending:
        trial = self._trial
        if trial.processes[MONITOR].running:
            self._expect(0.05, "zero thrust", lambda: not any(trial.wire.thrust), seconds)
        trial.send(topics.EXTERNAL_CONTROL, True)
        return lambda: trial.send(topics.EXTERNAL_CONTROL, False)

    def intruder(self, _: float) -> Ending:
        names = self._world.vessel.thruster_names
        thrust, azimuth = (400.0,) * len(names), (0.0,) * len(names)
        if self._trial.processes["thrusters"].running:
            self._referee.expect_no_thrust(0.05)
        return self._trial.stream(
            topics.COMMAND, lambda now: Thrusts(now, names, thrust, azimuth)
        ).kill

    def dead_thruster(self, _: float) -> Ending:
        health = self._trial.boat.actuators.health
        k = self._rng.randrange(len(health))
        health[k] = 0.0
        return self._handicap("thruster", lambda: health.__setitem__(k, 1.0))

    def dead_anemometer(self, _: float) -> Ending:
        self._trial.silence(topics.ANEMOMETER)
        return lambda: self._trial.mend(topics.ANEMOMETER)

    def flat_battery(self, _: float) -> Ending:
        self._trial.send(topics.BATTERY, Battery(0.05, math.nan))
        return lambda: self._trial.send(topics.BATTERY, Battery(0.5, math.nan))

    def manual_control(self, _: float) -> Ending:
        trial, sticks = self._trial, tuple(self._rng.uniform(-0.6, 0.6) for _ in range(4))
        if self._rng.random() < 0.5:
            return trial.stream(topics.JOY, lambda now: Joystick(now, sticks, (0, 0, 0, 0, 1))).kill
        velocity = Velocity(*sticks[:3])
        return trial.stream(topics.CMD_VEL, lambda now: StampedVelocity(now, velocity)).kill

    def operator_request(self, _: float) -> Ending:
        for service in self._rng.choices(SERVICES, k=self._rng.randint(1, 3)):
            self._referee.request(service)
        return _nothing

    def outside_reference(self, _: float) -> Ending:
        """A planner's path or goal, which may well leave the fence; sent again each second."""
        trial, rng = self._trial, self._rng
        here = (trial.boat.pose.x, trial.boat.pose.y)
        anywhere = (rng.uniform(-60, 60), rng.uniform(-60, 60))
        inside = next_waypoint(rng, self._world.fence, trial.setup.fence_margin, here)
        there = rng.choice((anywhere, inside))
        trial.send(topics.SPEED, rng.uniform(0.5, 5))
        if rng.random() < 0.5:
            goal = Goal(Pose(*there, rng.uniform(-math.pi, math.pi)))
            return trial.stream(topics.GOAL_POSE, lambda _: goal, 1.0).kill
        return trial.stream(topics.PATH, lambda _: FramedPoints(np.array([here, there])), 1.0).kill

    def _expect(self, within: float, what: str, met: Callable[[], bool], seconds: float) -> None:
        if seconds > within:
            self._referee.expect(within, what, met)

    def _handicap(self, name: str, end: Ending) -> Ending:
        self._referee.handicaps[name] += 1

        def lift() -> None:
            self._referee.handicaps[name] -= 1
            end()

        return lift
