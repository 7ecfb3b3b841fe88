"""The links of a parameter file, set against the thrusters of a vessel file."""

from collections.abc import Mapping

from usv_control.devices.parameters import LinkSection
from usv_control.errors import InputError
from usv_control.vessel.description import ThrusterSection, Vessel


def as_driven(vessel: Vessel, links: Mapping[str, LinkSection], has_topics: bool) -> Vessel:
    """The vessel with the ramps and pauses that its links impose, so that the laws expect them.

    With `has_topics`, what no link does is left to the thrusters' Float64 topics.
    """
    if not links:
        return vessel
    for name, link in links.items():
        if strangers := set(link.thrusters) - set(vessel.thruster_names):
            raise InputError(
                f"links.{name}.thrusters: {vessel.name} has no '{min(strangers)}';"
                f" its thrusters are {', '.join(vessel.thruster_names)}"
            )
    thrusters = []
    for thruster in vessel.thrusters:
        serving = [link for link in links.values() for n in link.thrusters if n == thruster.name]
        driving = [link for link in serving if not link.steering_only]
        steering = [link for link in serving if link.protocol == "line"]
        if len(driving) > 1 or len(steering) > 1:
            raise InputError(f"links: the thruster '{thruster.name}' is listed twice")
        if not (driving or has_topics):
            raise InputError(f"links: none of them drives the thruster '{thruster.name}'")
        if thruster.azimuth and not (steering or has_topics):
            raise InputError(
                f"links: nothing steers '{thruster.name}', which has an azimuth in {vessel.name};"
                " add a `line` link with steering_only, or use a vessel file with fixed thrusters"
            )
        thrusters.append(
            thruster.model_dump() | (_imposed(driving[0], thruster) if driving else {})
        )
    return vessel.changed(thrusters=thrusters)


def _imposed(link: LinkSection, thruster: ThrusterSection) -> dict[str, object]:
    pause = {"reversal_pause": max(thruster.reversal_pause, link.least_pause)}
    ramp = {"ramp": max(thruster.ramp, link.least_ramp), "ramp_of": "throttle"}
    return {**pause, **(ramp if link.least_ramp else {})}
