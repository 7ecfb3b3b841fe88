"""Recorded manoeuvres from any file: a CSV recording, or the sailing in one of our MCAP logs."""

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import yaml
from scipy.signal import savgol_filter

from usv_control.analysis.manoeuvres import Recording, Table, mean_between, read_recording
from usv_control.analysis.reinterpretation import is_simulated, odometry_by, thrust_by
from usv_control.errors import InputError
from usv_control.graph import topics
from usv_control.graph.anemometer import air_in_body_axes
from usv_control.logs.layout import parts_from
from usv_control.logs.reader import Log
from usv_control.safety.navigation import is_possible
from usv_control.safety.reports import Mode, Status
from usv_control.vessel.description import Vessel

_UNDER_OUR_THRUST = (Mode.FOLLOW, Mode.HOLD, Mode.MANUAL)
_SPOILING_FAULTS = {"thruster", "external_control", "odometry", "fix_and_heading"}
_PERIODS = {topics.STATUS: 0.2, topics.ODOM: 0.02}
_LONGEST_SILENCE = 1.0
_NOTICING_TIME = 1.0
"""What happened this shortly before a fault or a stop is suspect already."""
_SHORTEST_STRETCH = 3.0
_EVEN_STEP, _SMOOTHED_STEPS = 0.025, 61
_WIND_TIMEOUT = 3.0
_LEAST_WIND_COVER = 0.8


def distinct(paths: Sequence[Path]) -> list[Path]:
    """Without repeats, and without the later files of a run, which its first one leads on to.

    A folder stands for its newest log.
    """
    paths = [Log(path).path if path.is_dir() else path for path in paths]
    later = {part.resolve() for path in paths if _is_log(path) for part in parts_from(path)[1:]}
    return [path for real, path in {p.resolve(): p for p in paths}.items() if real not in later]


def check_one_boat(paths: Sequence[Path]) -> None:
    """A rehearsal leaves its log among the boat's own, under the same vessel file."""
    kinds = {is_simulated(Log(path)): path for path in paths if _is_log(path)}
    if len(kinds) > 1:
        raise InputError(
            f"{kinds[True]}: it is of a simulation, but {kinds[False]} is not; leave one kind out"
        )


def vessel_that_sailed(path: Path) -> tuple[Vessel, str] | None:
    """With the text of its file. None for a CSV recording, which does not say."""
    if not _is_log(path):
        return None
    log = Log(path)
    return log.vessel, log.vessel_text or yaml.safe_dump(log.vessel.model_dump(mode="json"))


def read_recordings(path: Path, vessel: Vessel, most_seconds: float = math.inf) -> list[Recording]:
    """Of a log, each stretch in which the boat was armed and its thrust and motion are known."""
    if not _is_log(path):
        return [read_recording(path, vessel)]
    log = Log(path)
    if sorted(log.vessel.thruster_names) != sorted(vessel.thruster_names):
        sailed, given = (", ".join(v.thruster_names) for v in (log.vessel, vessel))
        raise InputError(
            f"{path}: its thrusters are {sailed}, but those of {vessel.name} are {given}"
        )
    stretches, commands, air = _gather(log, vessel, most_seconds)
    long_enough = [s for s in stretches if s[-1, 0] - s[0, 0] >= _SHORTEST_STRETCH + _NOTICING_TIME]
    if not long_enough:
        raise InputError(f"{path}: the boat never sailed, armed and with sound sensors and drives")
    times = np.concatenate([stretch[:, 0] for stretch in long_enough])
    heard = np.append(-np.inf, air[:, 0])[np.searchsorted(air[:, 0], times, "right")]
    has_wind = np.mean(times - heard < _WIND_TIMEOUT) >= _LEAST_WIND_COVER
    if log.parameters.get("estimator") and next(log.messages(topics.IMU), None) is None:
        long_enough = [_with_velocities_from_poses(stretch) for stretch in long_enough]
    thrusts = slice(1, 1 + len(vessel.thrusters))
    commands[:, thrusts] = thrust_by(vessel, log, commands[:, thrusts])
    sound = (s[s[:, 0] <= s[-1, 0] - _NOTICING_TIME] for s in long_enough)
    return [
        _recording(odometry_by(vessel, log, s), commands, air if has_wind else None) for s in sound
    ]


def _is_log(path: Path) -> bool:
    return path.suffix.lower() == ".mcap"


def _gather(log: Log, vessel: Vessel, most_seconds: float) -> tuple[list[Table], Table, Table]:
    """Stretches of odometry, the commands, and the anemometer. Each row begins with its time."""
    stretches: list[list[tuple[float, ...]]] = [[]]
    commands, air = [], []
    names = log.vessel.thruster_names
    order = [names.index(name) for name in vessel.thruster_names]
    sailing_at = commanded_at = stamp = -math.inf
    seconds = 0.0
    wanted = topics.ODOM, topics.THRUSTER_STATE, topics.ANEMOMETER, topics.STATUS
    for now, topic, signal in log.messages(*wanted, periods=_PERIODS):
        if topic is topics.STATUS:
            sailing_at = now if _is_sailing(signal) else -math.inf
        elif topic is topics.THRUSTER_STATE:
            if signal.names == names and len(signal.thrust) == len(signal.azimuth) == len(names):
                commanded_at = now
                rows = signal.thrust, signal.azimuth
                commands.append((signal.stamp, *(row[k] for row in rows for k in order)))
        elif topic is topics.ANEMOMETER:
            if turned := air_in_body_axes(vessel, signal):
                air.append((turned.stamp, *turned.velocity))
        elif now - min(sailing_at, commanded_at) > _LONGEST_SILENCE:
            stamp = -math.inf
        elif (
            signal.stamp > stamp
            and abs(signal.stamp - now) < _LONGEST_SILENCE
            and is_possible(signal)
        ):
            if signal.stamp - stamp > _LONGEST_SILENCE:
                stretches.append([])
            elif (seconds := seconds + signal.stamp - stamp) > most_seconds:
                raise InputError(
                    f"{log.path}: it holds more than the limit of {most_seconds:g} s of sailing"
                )
            stamp = signal.stamp
            stretches[-1].append((stamp, *signal.pose, *signal.velocity))
    tables = [np.array(stretch) for stretch in stretches if stretch]
    return tables, _in_order(commands, 1 + 2 * len(names)), _in_order(air, 3)


def _is_sailing(status: Status) -> bool:
    faults = {fault.name for fault in status.faults}
    return status.mode in _UNDER_OUR_THRUST and not faults & _SPOILING_FAULTS


def _in_order(rows: Sequence[tuple[float, ...]], width: int) -> Table:
    table = np.array(rows, float).reshape(-1, width)
    table = table[np.isfinite(table).all(axis=1)]
    return np.asarray(table[np.argsort(table[:, 0], kind="stable")])


def _with_velocities_from_poses(odometry: Table) -> Table:
    """Without an IMU, the estimator's velocities lean on the very model that is to be tested."""
    time = np.arange(odometry[0, 0], odometry[-1, 0], _EVEN_STEP)
    poses = odometry[:, 1], odometry[:, 2], np.unwrap(odometry[:, 3])
    x, y, yaw = even = [np.interp(time, odometry[:, 0], column) for column in poses]
    east, north, r = savgol_filter(even, _SMOOTHED_STEPS, 3, deriv=1, delta=_EVEN_STEP)
    body = (east + 1j * north) * np.exp(-1j * yaw)
    return np.column_stack([time, x, y, yaw, body.real, body.imag, r])


def _recording(odometry: Table, commands: Table, air: Table | None) -> Recording:
    time, motion = odometry[:, 0], odometry[:, 1:]
    first, last = np.searchsorted(commands[:, 0], time[[0, -1]])
    near = commands[max(first - 1, 0) : last + 1]
    held = mean_between(np.append(time, time[-1] + 0.01), near[:, 0], near[:, 1:])
    wind = np.zeros(len(time), complex)
    if air is not None:
        turning = np.exp(1j * np.interp(air[:, 0], time, np.unwrap(motion[:, 2])))
        moving = np.interp(air[:, 0], time, motion[:, 3] + 1j * motion[:, 4])
        wind = np.interp(time, air[:, 0], turning * (air[:, 1] + 1j * air[:, 2] + moving))
    thrust, azimuth = np.hsplit(held, 2)
    return Recording(
        time, thrust, azimuth, np.column_stack([wind.real, wind.imag]), motion, air is not None
    )
