"""Checks of what the sensors say: rates, stamps, frames, the datum and the wind's direction."""

import cmath
import math
import statistics
from collections.abc import Iterator
from typing import Any

import numpy as np

from usv_control.dockside.findings import Finding, cause_and_remedy, judged
from usv_control.dockside.lookout import Lookout
from usv_control.graph import topics
from usv_control.graph.anemometer import air_in_body_axes
from usv_control.graph.bus import Topic
from usv_control.graph.setup import Setup
from usv_control.safety.datum import DatumCheck
from usv_control.safety.freshness import CLOCK_TOLERANCE
from usv_control.safety.navigation import Navigation
from usv_control.vessel.frames import compass_of_yaw, wrap, yaw_of_compass
from usv_control.vessel.geodesy import to_map

_AMPLE_RATE = {"odom": 10.0, "fix": 5.0, "heading": 5.0, "anemometer": 1.0}
_LIGHTEST_WIND, _SLOWEST_DRIFT = 1.5, 0.04
_MOST_VANE_ERROR, _AGAINST_THE_WIND = math.radians(45), math.radians(125)
_MOST_CORRUPT = 0.05


def check_senses(setup: Setup, lookout: Lookout, wind_from_deg: float | None) -> Iterator[Finding]:
    yield from _nmea(lookout)
    needed: list[Topic[Any]] = (
        [topics.FIX, topics.HEADING] if setup.parameters.estimator else [topics.ODOM]
    )
    for topic in needed:
        yield _stream(setup, lookout, topic, needed=True)
    yield _stream(setup, lookout, topics.ANEMOMETER, needed=False)
    yield from _odometry(setup, lookout)
    yield from _datum(setup, lookout)
    yield from _wind(setup, lookout, wind_from_deg)


def _nmea(lookout: Lookout) -> Iterator[Finding]:
    if (nmea := lookout.nmea) is None:
        return
    reader = nmea.reader
    for port, problem in nmea.problems.items():
        sound, corrupt = reader.sound[port], reader.corrupt_on[port]
        found, remedy = cause_and_remedy(problem)
        yield judged(
            f"port {port}",
            found or f"{sound} sound sentences, {corrupt} corrupt",
            remedy or "check its power, cable and baud rate",
            ok=sound > 0 and corrupt <= _MOST_CORRUPT * sound + 1,
            grave=sound == 0,
        )
    for quantity, choice in reader.choices.items():
        found, remedy = cause_and_remedy(choice.ambiguity)
        if found:
            yield Finding(f"source of {quantity}", "failed", found, f"{remedy}: nmea.{quantity}")
        elif choice.heard and not choice.source and choice.wish != "off":
            heard = ", ".join(map(str, choice.heard))
            found = f"{choice.wish} does not give it, but it is heard from {heard}"
            remedy = f"are two ports swapped? If not, change nmea.{quantity}"
            yield Finding(f"source of {quantity}", "failed", found, remedy)


def _stream(setup: Setup, lookout: Lookout, topic: Topic[Any], needed: bool) -> Finding:
    heard = lookout.heard[topic.name][:]
    if topic is topics.FIX:
        heard = [(at, fix) for at, fix in heard if math.isfinite(fix.latitude)]
    if len(heard) < 2:
        remedy = {
            "odom": f"publish /{setup.parameters.namespace}/odom, or set `estimator: true`",
            "fix": "check the receiver's view of the sky; `usv nmea PORT` shows what it says",
            "heading": "a magnetic compass needs nmea.variation_deg; `usv nmea PORT` shows more",
        }.get(topic.name, "the boat can sail without it, but holds less well in gusts")
        return judged(topic.name, "nothing usable was heard", remedy, ok=False, grave=needed)
    rate = (len(heard) - 1) / max(heard[-1][0] - heard[0][0], 1e-3)
    age = statistics.median(at - signal.stamp for at, signal in heard)
    found = f"{rate:.1f} Hz, {1000 * age:.0f} ms old"
    if (
        not -CLOCK_TOLERANCE
        <= age
        <= (setup.parameters.safety.odometry_timeout if topic is topics.ODOM else 1.0)
    ):
        return Finding(topic.name, "failed", found, "stamp it by this computer's clock")
    ample = _AMPLE_RATE[topic.name]
    return judged(
        topic.name, found, f"raise it to {ample:g} Hz", ok=rate > 0.9 * ample, grave=False
    )


def _odometry(setup: Setup, lookout: Lookout) -> Iterator[Finding]:
    parameters, heard = setup.parameters, lookout.heard["odom"][:]
    if heard and parameters.estimator:
        remedy = "end that node, or set `estimator: false`"
        yield Finding("frames", "failed", "another node already publishes `odom`", remedy)
    elif heard:
        frames = parameters.frames
        navigation = Navigation(setup.vessel, parameters.safety, frames.map, frames.body)
        for at, odometry in heard:
            navigation.receive(odometry, at)
        found, remedy = cause_and_remedy(navigation.problem(heard[-1][0]))
        yield judged("frames", found or f"{frames.map} and {frames.body}", remedy, ok=not found)


def _datum(setup: Setup, lookout: Lookout) -> Iterator[Finding]:
    fixes = [fix for fix in lookout.signals(topics.FIX) if math.isfinite(fix.latitude)]
    if not (datum := setup.datum):
        return
    if not fixes:
        yield Finding("datum", "not checked", "there is no `fix` to check it against")
        return
    if odometries := lookout.signals(topics.ODOM):
        check = DatumCheck(setup.vessel, datum)
        check.compare(fixes[-1], odometries[-1])
        found, remedy = cause_and_remedy(check.problem)
        yield judged("datum", found or "`odom` and `fix` agree", remedy, ok=not found)
        return
    here = fixes[-1].latitude, fixes[-1].longitude
    away = math.hypot(*to_map(datum, np.array([here]))[0])
    yield judged(
        "datum",
        f"it is {away:.0f} m from the boat, which is at {here[0]:.6f}, {here[1]:.6f}",
        "correct `datum`, or the mission's origin: check their signs and order",
        ok=away <= setup.parameters.max_transit,
    )


def _wind(setup: Setup, lookout: Lookout, wind_from_deg: float | None) -> Iterator[Finding]:
    check, track = "wind direction", lookout.track()
    airs = [air_in_body_axes(setup.vessel, air) for air in lookout.signals(topics.ANEMOMETER)]
    if track is None or not any(airs):
        return
    drift = complex(*np.polyfit(track[:, 0] - track[0, 0], track[:, 1:3], 1)[0])
    felt = [
        complex(*air.velocity) * cmath.rect(1.0, np.interp(air.stamp, track[:, 0], track[:, 3]))
        for air in filter(None, airs)
    ]
    speed, toward = cmath.polar(sum(felt) / len(felt) + drift)
    found = f"it reads {speed:.1f} m/s from {compass_of_yaw(toward + math.pi):.0f}°"
    if speed < _LIGHTEST_WIND:
        yield Finding(check, "not checked", f"{found}, which is too light to tell by")
    elif wind_from_deg is not None:
        error = wrap(yaw_of_compass(wind_from_deg) + math.pi - toward)
        mounted = wrap(math.radians(setup.vessel.sensors.anemometer.angle_deg) + error)
        if not (ok := abs(error) <= _MOST_VANE_ERROR):
            found += f": the anemometer is turned by about {_roughly(abs(error))}°"
        remedy = f"turn it, or set sensors.anemometer.angle_deg to about {_roughly(mounted)}"
        yield judged(check, found, remedy, ok=ok)
    elif abs(drift) > _SLOWEST_DRIFT and abs(wrap(cmath.phase(drift) - toward)) > _AGAINST_THE_WIND:
        found += ", yet the boat drifts upwind: the anemometer is turned by 180°, or a current runs"
        yield Finding(check, "warning", found, "look at a flag, and run again with --wind-from")
    else:
        yield Finding(check, "not checked", found, "look at a flag, and run again with --wind-from")


def _roughly(angle: float) -> int:
    """No flag is read to better than this."""
    return 45 * round(math.degrees(angle) / 45)
