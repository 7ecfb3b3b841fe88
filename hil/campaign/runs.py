"""One run of each kind. The seed decides everything in it."""

import heapq
import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import count
from random import Random

from hil.campaign.mishaps import Mishaps
from hil.campaign.referee import Referee, Violation
from hil.campaign.world import World, random_world
from hil.trial import Trial
from usv_control.safety.reports import Mode

_MEAN_TIME_BETWEEN_MISHAPS = 15.0
_HOSTILE_SHARE = 0.2
_OPERATOR_PERIOD = 2.0
_START_UP = 1.5


@dataclass(frozen=True)
class Result:
    seed: int
    violation: str
    closest: float
    """To the fence, while the boat had navigation and thrust."""
    seconds: dict[str, float]
    log: list[tuple[float, str]]


def run_with_faults(seed: int, seconds: float) -> Result:
    return _refereed(seed, seconds, _sail_through_mishaps)


def run_without_faults(seed: int, seconds: float) -> Result:
    return _refereed(seed, seconds, _sail_undisturbed)


def _refereed(
    seed: int, seconds: float, sail: Callable[[Trial, Referee, World, Random, float], None]
) -> Result:
    rng = Random(seed)
    world = random_world(rng, seconds)
    trial = Trial(world.settings, vessel=world.vessel, truth=world.truth, mission=world.mission)
    referee = Referee(trial, world.fence)
    trial.log.append((0.0, f"{world.vessel.name}, {world.vessel.thrusters[0].forward:g} N"))
    violation = ""
    try:
        trial.run(_START_UP)
        if not (reply := referee.request("arm")).success:
            raise Violation(f"could not arm: {reply.message}")
        sail(trial, referee, world, rng, _START_UP + seconds)
    except Violation as error:
        violation = str(error)
    return Result(seed, violation, referee.closest, referee.seconds, trial.log)


def _sail_undisturbed(trial: Trial, referee: Referee, _: World, __: Random, end: float) -> None:
    while trial.now < end:
        trial.run(1.0)
        status = trial.status
        if status.latched or status.refused or status.mode not in (Mode.HOLD, Mode.FOLLOW):
            why = status.refused.reason if status.refused else status.cause
            raise Violation(f"a false alarm, at {trial.now:.0f} s: {status.mode.value}: {why}")


def _sail_through_mishaps(
    trial: Trial, referee: Referee, world: World, rng: Random, end: float
) -> None:
    mishaps = Mishaps(trial, referee, world, rng)
    agenda: list[tuple[float, int, Callable[[], object]]] = []
    order = count()

    def schedule(delay: float, action: Callable[[], object]) -> None:
        heapq.heappush(agenda, (trial.now + delay, next(order), action))

    def strike(kind: Callable[[float], Callable[[], object]]) -> None:
        lasts = math.exp(rng.uniform(math.log(0.05), math.log(10.0)))
        trial.log.append((trial.now, f"mishap: {kind.__name__} for {lasts:.2f} s"))
        schedule(lasts, kind(lasts))

    def strike_at_random() -> None:
        strike(rng.choice(mishaps.kinds))
        schedule(rng.expovariate(1 / _MEAN_TIME_BETWEEN_MISHAPS), strike_at_random)

    def get_going_again() -> None:
        """An operator who always wants to go on, so that faults mostly meet a boat under way."""
        service = {Mode.STOPPED: "reset", Mode.DISARMED: "arm"}.get(trial.mode, "resume")
        if service != "resume" or trial.status.latched:
            referee.request(service)
        schedule(rng.uniform(0.25, 2) * _OPERATOR_PERIOD, get_going_again)

    schedule(rng.expovariate(1 / _MEAN_TIME_BETWEEN_MISHAPS), strike_at_random)
    schedule(_OPERATOR_PERIOD, get_going_again)
    if rng.random() < _HOSTILE_SHARE:
        schedule(rng.uniform(0, 20), partial(strike, mishaps.hostile_policy))
    while agenda[0][0] < end:
        trial.run(agenda[0][0] - trial.now)
        heapq.heappop(agenda)[2]()
    trial.run(end - trial.now)
