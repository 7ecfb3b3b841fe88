"""The largest inputs that are taken. Anything beyond them is refused before any work is done."""

MAX_PATH_POINTS = 50_000
MAX_PATH_LENGTH = 1_000_000.0
MAX_FENCE_POINTS = 5_000
MAX_FENCE_ZONES = 100
MAX_MISSION_STEPS = 1_000
MAX_RANGE = 200_000.0
"""Metres east or north of the map's origin. A flat map is 30 m wrong there."""
