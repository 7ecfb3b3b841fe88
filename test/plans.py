"""QGroundControl plans near the equator, where a thousandth of a degree is about 111 m."""

import numpy as np
import pytest

EAST, NORTH = 111.3195e3, 110.5743e3


def degrees(x, y):
    return [y / NORTH, 10.0 + x / EAST]


def near(*rows):
    return pytest.approx(np.array(rows, dtype=float), abs=1e-3)


def item(command, *first_four, at=None, **more):
    frame, position = (3, [*degrees(*at), 50]) if at else (2, [0, 0, 0])
    params = [*first_four, *[0, 0, 0, None][len(first_four) :], *position]
    return {"type": "SimpleItem", "command": command, "frame": frame, "params": params} | more


def plan(*items, fence=None, **mission):
    route = {"cruiseSpeed": 15, "hoverSpeed": 5, "vehicleType": 2, "items": list(items)}
    route["plannedHomePosition"] = [*degrees(0, 0), 488.9]
    return {"fileType": "Plan", "version": 1, "mission": route | mission, "geoFence": fence or {}}


FLIGHT = plan(
    item(22, 15, at=(0, 0)), item(16, at=(20, 0)), item(2000), item(16, at=(20, 15)), item(20)
)
