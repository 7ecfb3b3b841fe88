"""The parameter file of a new boat: what is plugged in where."""

from collections.abc import Sequence

from usv_control.errors import InputError
from usv_control.vessel.description import Vessel

VESSEL_FILE = "vessel.yaml"

_PORT = "/dev/serial/by-id/CHANGE-ME-"
_THRUSTERS_ON_A_PORT = {"torqeedo": 1, "torqeedo_tiller": 1, "roboteq": 2, "line": 8}
_INSTRUMENTS = {
    "gnss": (115200, "position"),
    "compass": (4800, "true heading; leave it out if the receiver has two antennas"),
    "wind": (4800, "apparent wind"),
}
INSTRUMENTS = tuple(_INSTRUMENTS)


def parameters_text(vessel: Vessel, drives: str, instruments: Sequence[str]) -> str:
    """`drives` is a link's protocol, or `topics`. No `instruments` leaves `odom` to the user."""
    if unknown := [name for name in instruments if name not in INSTRUMENTS]:
        raise InputError(
            f"--sensors: '{unknown[0]}' is none of {', '.join(INSTRUMENTS)}, or topics"
        )
    return f"""\
# What is plugged in where. `ls /dev/serial/by-id` lists the ports.
# Check it with: usv doctor boat.yaml --move --wind-from DEGREES
version: 1
profile: {"boat" if instruments or drives != "topics" else "topics"}
vessel: {VESSEL_FILE}
{_links(vessel, drives)}
{_nmea(instruments)}
# follower: {{law: policy.onnx}}  # once `usv train` has found it better than the PID

# safety:
#   require_estop: true  # silence from the kill switch stops the boat
#   battery_low_voltage: 24.0
#   battery_critical_voltage: 22.5
"""


def _links(vessel: Vessel, drives: str) -> str:
    if drives == "topics":
        return "\n# Your own driver takes `thrusters/command`, and must stop when commands do.\n"
    names, each = vessel.thruster_names, _THRUSTERS_ON_A_PORT[drives]
    groups = [names[k : k + each] for k in range(0, len(names), each)]
    text = "\nlinks:\n"
    for number, group in enumerate(groups, 1):
        name = group[0] if each == 1 else f"drives{number if len(groups) > 1 else ''}"
        text += _link(name, drives, group)
        text += "    reversed: []  # any that `usv thruster test` finds pushing the wrong way\n"
    if (steered := [t.name for t in vessel.thrusters if t.azimuth]) and drives != "line":
        text += _link("steering", "line", steered) + "    steering_only: true\n"
    return text


def _link(name: str, protocol: str, thrusters: Sequence[str]) -> str:
    return f"""\
  {name}:
    protocol: {protocol}
    port: {_PORT}{name}
    thrusters: [{", ".join(thrusters)}]  # in the order of the channels
"""


def _nmea(instruments: Sequence[str]) -> str:
    if "gnss" not in instruments:
        text = (
            "estimator: false  # your own node publishes `odom`\n"
            "# Where its x and y are zero. The identification mission needs this.\n"
            "# datum: {latitude: -33.7227, longitude: 150.6740}\n"
        )
    else:
        text = "estimator: true  # an IMU's driver may add `imu`\n"
    if instruments:
        text += "nmea:\n  ports:\n"
    for name in dict.fromkeys(instruments):
        baud, gives = _INSTRUMENTS[name]
        text += f"    {name}: {{port: {_PORT}{name}, baud: {baud}}}  # {gives}\n"
    return text
