"""How long each input may be silent: the table's time, less a tick and the hops after it."""

import math

NEVER = -math.inf

COMMAND_TIMEOUT = 0.2
KEEPER_TIMEOUT = 0.18
FOLLOWER_TIMEOUT = 0.27
THRUSTERS_TIMEOUT = 0.2
MANUAL_TIMEOUT = 0.2
MISSION_TIMEOUT = 0.4
FEEDBACK_TIMEOUT = 0.4
SWITCH_TIMEOUT = 0.4
ORDER_TIMEOUT = 0.4
RECORDER_TIMEOUT = 0.9
HEARTBEAT_TIMEOUT = 1.9
ANEMOMETER_TIMEOUT = 2.9

CLOCK_TOLERANCE = 0.05
"""How far in the future a stamp may lie."""


def is_fresh(stamp: float, now: float, timeout: float) -> bool:
    return -CLOCK_TOLERANCE <= now - stamp <= timeout
