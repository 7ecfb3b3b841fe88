"""What a list of MAVLink mission items means for a boat."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from usv_control.errors import InputError
from usv_control.guidance.fence import Zone
from usv_control.guidance.limits import MAX_PATH_POINTS
from usv_control.guidance.missions.mission import Follow, Hold, Mission, Step, geographic, joined

Position = tuple[float, float]
"""Latitude and longitude."""

WAYPOINT, LOITER_FOREVER, LOITER_TURNS, LOITER_TIME, RETURN, LAND, TAKE_OFF = range(16, 23)
LOITER_TO_ALTITUDE, SPLINE_WAYPOINT, VTOL_TAKE_OFF, VTOL_LAND = 31, 82, 84, 85
DELAY, JUMP, CHANGE_SPEED = 93, 177, 178
_ENDLESS_JUMP = -JUMP
"""Not MAVLink's: a jump that would begin the same lap again for ever."""

_GOES_SOMEWHERE = {
    *(WAYPOINT, SPLINE_WAYPOINT, LAND, VTOL_LAND),
    *(LOITER_FOREVER, LOITER_TURNS, LOITER_TIME, LOITER_TO_ALTITUDE),
}
_WAITS = {WAYPOINT, SPLINE_WAYPOINT, LOITER_TIME, DELAY}
_GEOGRAPHIC_FRAMES = {0, 3, 5, 6, 10, 11}
_AIR_AND_GROUND_SPEED = {0, 1}
_ENDINGS = {LOITER_FOREVER: "an endless loiter", RETURN: "the return"}
_KINDS = {
    "camera": {200, 202, 203, 206, 214, 530, 2000, 2001, 2500, 2501},
    "gimbal": {195, 196, 197, 201, 204, 205, 1000},
    "relay or servo": {181, 182, 183, 184},
    "rally point": {5100},
}


@dataclass(frozen=True, slots=True)
class Item:
    place: str
    """Where it stands in its file, for messages."""
    number: int | None
    """What a jump calls it."""
    command: int
    frame: int
    parameters: tuple[float, ...]
    """Seven of them, NaN where unset. The fifth and sixth are latitude and longitude."""


def mission_of(
    items: Sequence[Item],
    home: Position | None,
    speed: float,
    zones: Sequence[Zone] = (),
    unused: Sequence[str] = (),
) -> Mission:
    """`zones` are in degrees. `speed` holds until an item changes it; NaN is the vessel's own."""
    steps: list[Step] = []
    ignored: dict[str, None] = {}
    here, default_speed, ended = home, speed, ""
    reached: list[str] = []
    for item in _in_running_order(items):
        first, second = item.parameters[:2]
        reached.append(item.place)
        if item.command == JUMP:
            continue
        if item.command in _GOES_SOMEWHERE or item.command in (RETURN, DELAY):
            if there := home if item.command == RETURN else position_of(item):
                here = there
                steps.append(Follow(np.array([here]), np.array([speed])))
            elif item.command == RETURN or here is None:
                ignored[f"{item.place}: it needs a home, and the file gives none"] = None
            if item.command == LOITER_TURNS:
                ignored[f"{item.place}: the turns of a loiter; its point is sailed through"] = None
            if here and item.command in _WAITS and first > 0:
                steps.append(Hold(np.array([here]), math.nan, first))
            if item.command == DELAY and first < 0:
                ignored[f"{item.place}: a delay until a time of day"] = None
            if ended := _ENDINGS.get(item.command, ""):
                break
        elif item.command == _ENDLESS_JUMP:
            ended = "an endless jump"
            cure = "the boat holds after one lap, so give it a count"
            ignored[f"{item.place}: {ended}; {cure}"] = None
            break
        elif item.command == CHANGE_SPEED and first in _AIR_AND_GROUND_SPEED:
            speed = second if second > 0 else default_speed if second == -2 else speed
        else:
            ignored[f"{item.place}: {_in_words(item.command)}"] = None
    if not steps:
        raise InputError("it has no waypoint")
    ignored |= dict.fromkeys(_never_reached(items, reached, ended))
    start = np.array([home]) if home else steps[0].points
    returns = ended == _ENDINGS[RETURN] and home is not None
    return geographic(
        Mission(joined(steps), start, None, tuple(zones), (*ignored, *unused), returns)
    )


def _never_reached(items: Sequence[Item], reached: Sequence[str], ending: str) -> Iterator[str]:
    places, seen = [item.place for item in items], set(reached)
    last = places.index(reached[-1])
    for k, place in enumerate(places):
        if place not in seen:
            cause = f"comes after {ending}" if ending and k > last else "a jump passes over it"
            yield f"{place}: {cause}"


def _in_words(command: int) -> str:
    if command in (TAKE_OFF, VTOL_TAKE_OFF):
        return "take-off"
    kind = next((f" ({name})" for name, commands in _KINDS.items() if command in commands), "")
    return f"command {command}{kind}"


def position_of(item: Item) -> Position | None:
    """None where the item means "here", which MAVLink writes as zeros or leaves unset."""
    latitude, longitude = item.parameters[4:6]
    if item.command == DELAY or latitude == longitude == 0 or math.isnan(latitude + longitude):
        if item.command in (WAYPOINT, SPLINE_WAYPOINT) and math.isnan(latitude + longitude):
            raise InputError(f"{item.place}: the waypoint lacks its latitude or longitude")
        return None
    if item.frame not in _GEOGRAPHIC_FRAMES:
        raise InputError(f"{item.place}: frame {item.frame} is not latitude and longitude")
    if abs(latitude) > 90 or abs(longitude) > 180:
        raise InputError(f"{item.place}: {latitude:g}, {longitude:g} is no latitude and longitude")
    return latitude, longitude


def _in_running_order(items: Sequence[Item]) -> Iterator[Item]:
    """`items` with their jumps unrolled."""
    index_of = {item.number: index for index, item in enumerate(items)}
    jumps_made, has_run = [0] * len(items), [False] * len(items)
    index = 0
    for _ in range(4 * MAX_PATH_POINTS):
        if index == len(items):
            return
        item, has_run[index] = items[index], True
        index += 1
        yield item
        if item.command != JUMP:
            continue
        target, repeats = item.parameters[:2]
        if target not in index_of:
            raise InputError(f"{item.place}: the jump goes to item {target:g}, which is not there")
        if repeats < 0 and has_run[index_of[int(target)]]:
            yield replace(item, command=_ENDLESS_JUMP)
        elif repeats < 0 or jumps_made[index - 1] < repeats:
            jumps_made[index - 1] += 1
            index = index_of[int(target)]
    raise InputError(f"with its jumps it has over {4 * MAX_PATH_POINTS} items")
