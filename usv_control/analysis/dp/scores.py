"""What a trial's log comes to."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from usv_control.analysis.dp.trial import Log, Scenario, Table


class Scores(NamedTuple):
    position: float
    """RMS, m"""
    heading: float
    """RMS, degrees"""
    effort: float
    """Mean of Σ|T|^1.5, which power is proportional to."""
    variation: float
    """Mean of Σ|dT/dt|, N/s"""


def errors(scenario: Scenario, log: Log) -> Table:
    """From the goal; from the reference if the goal keeps changing."""
    error = log.pose - (log.reference if len(scenario.goals) > 1 else scenario.goals[0])
    error[:, 2] = (error[:, 2] + math.pi) % math.tau - math.pi
    return error


def scored_rows(scenario: Scenario) -> slice:
    return slice(round(scenario.conditions.scored_from / scenario.conditions.dt), None)


def score(scenario: Scenario, log: Log) -> Scores:
    rows = scored_rows(scenario)
    error, thrust = errors(scenario, log)[rows], np.abs(log.thrust[rows])
    return Scores(
        _rms(error[:, :2]),
        math.degrees(_rms(error[:, 2:])),
        float((thrust * np.sqrt(thrust)).sum()) / len(thrust),
        variation(log.thrust[rows], scenario.conditions.dt),
    )


def variation(series: Table, dt: float) -> float:
    return float(np.abs(np.diff(series, axis=0)).sum()) / (dt * (len(series) - 1))


def low_frequency_error(scenario: Scenario, log: Log) -> float:
    """RMS of the part of the position error that lies below half the waves' frequency."""
    error, conditions = errors(scenario, log)[scored_rows(scenario), :2], scenario.conditions
    spectrum = np.fft.rfft(error, axis=0)
    spectrum[np.fft.rfftfreq(len(error), conditions.dt) > 0.5 / conditions.weather.wave_period] = 0
    return _rms(np.fft.irfft(spectrum, len(error), axis=0))


def worst_distance(scenario: Scenario, log: Log) -> float:
    return float(np.hypot(*errors(scenario, log)[scored_rows(scenario), :2].T).max())


def settling_time(scenario: Scenario, log: Log, distance: float, heading: float) -> float | None:
    """From when the boat stays within these of the goal; None if that is after scoring starts."""
    error = errors(scenario, log)
    inside = (np.hypot(error[:, 0], error[:, 1]) <= distance) & (np.abs(error[:, 2]) <= heading)
    outside = np.flatnonzero(~inside)
    time = float(outside[-1] + 1) * scenario.conditions.dt if len(outside) else 0.0
    return time if time < scenario.conditions.scored_from else None


def mean(runs: Iterable[Scores]) -> Scores:
    return Scores(*map(float, np.mean(list(runs), axis=0)))


def geometric_mean(runs: Iterable[Scores]) -> Scores:
    return Scores(*map(float, np.exp(np.log(list(runs)).mean(axis=0))))


def ratio(scores: Scores, baseline: Scores) -> Scores:
    return Scores(*(ours / theirs for ours, theirs in zip(scores, baseline, strict=True)))


def _rms(vectors: Table) -> float:
    return math.sqrt(float(np.square(vectors).sum()) / len(vectors))
