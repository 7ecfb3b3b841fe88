"""A Gazebo Harmonic world for a WAM-V, from its vessel file and stock systems alone.

The boat has six degrees of freedom, floats on four spheres, and steers by joints with as little
torque as VRX's, so they overshoot and ring as those do. There are no waves.
"""

import math
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from hil.vrx.worlds import ORIGIN, START
from usv_control.sim import instruments
from usv_control.vessel.description import Mounting, ThrusterSection, Vessel

WORLD, MODEL, HULL = "water", "wamv", "base_link"
PHYSICS_STEP = 0.004

_ENGINE_MASS, _ENGINE_INERTIA = 15.0, (0.889, 0.911, 0.078)
_PROPELLER_MASS, _PROPELLER_INERTIA = 0.5, (0.0085, 0.0085, 0.0144)
_ENGINE_HEIGHT, _PROPELLER_FROM_ENGINE = 0.318, (-0.278, 0.0, -0.509)
_HULL_CENTRE_HEIGHT, _ROLL_INERTIA, _PITCH_INERTIA = 0.26, 170.0, 440.0
# Spheres, because Gazebo's buoyancy on boxes shakes the IMU.
_FLOATS = [(x, y, 0.25) for x in (1.25, -1.75) for y in (1.03, -1.03)]
_FLOAT_RADIUS = 0.4
_OUT_OF_PLANE_DAMPING = {"zW": -2000, "kP": -2000, "mQ": -4000}


def world_sdf(vessel: Vessel, speed: float) -> str:
    """Gazebo steps at `speed` times real time, and keeps turning at that rate while it waits."""
    root = Element("sdf", version="1.9")
    world = SubElement(root, "world", name=WORLD)
    physics = SubElement(world, "physics", name="fixed_step", type="dart")
    _fill(physics, max_step_size=PHYSICS_STEP, real_time_factor=speed)
    _fill(
        world,
        spherical_coordinates={
            "surface_model": "EARTH_WGS84",
            "world_frame_orientation": "ENU",
            "latitude_deg": ORIGIN.latitude,
            "longitude_deg": ORIGIN.longitude,
            "elevation": 0,
            "heading_deg": 0,
        },
    )
    for system in "Physics", "Imu", "NavSat", "ApplyLinkWrench":
        _system(world, system)
    water = {"default_density": 1000, "density_change": {"above_depth": 0, "density": 0}}
    _system(world, "Buoyancy", graded_buoyancy=water, enable=f"{MODEL}::{HULL}")

    model = SubElement(world, "model", name=MODEL)
    _fill(model, pose=(START.x, START.y, -0.08, 0, 0, START.yaw))
    _hull(model, vessel)
    for thruster in vessel.thrusters:
        _thruster(model, thruster)
    _system(
        model, "OdometryPublisher", odom_topic="/pose", odom_publish_frequency=1000, dimensions=3
    )
    indent(root)
    return tostring(root, encoding="unicode")


def _hull(model: Element, vessel: Vessel) -> None:
    """What is left of the boat's mass once its engines are links of their own."""
    engine, thrusters = _ENGINE_MASS + _PROPELLER_MASS, vessel.thrusters
    mass = vessel.mass - engine * len(thrusters)
    centre = (
        vessel.mass * vessel.centre_of_gravity_x - engine * sum(t.x for t in thrusters)
    ) / mass
    inertia = (
        vessel.yaw_inertia - engine * sum(t.x**2 + t.y**2 for t in thrusters) - mass * centre**2
    )
    hull = _link(model, HULL, mass, (_ROLL_INERTIA, _PITCH_INERTIA, inertia))
    _fill(hull[0], pose=(centre, 0, _HULL_CENTRE_HEIGHT, 0, 0, 0))
    for k, place in enumerate(_FLOATS):
        collision = SubElement(hull, "collision", name=f"float_{k}")
        _fill(collision, pose=(*place, 0, 0, 0), geometry={"sphere": {"radius": _FLOAT_RADIUS}})

    _sensor(hull, "navsat", vessel.sensors.gnss, 0.0, rate=20)
    imu = _sensor(hull, "imu", vessel.sensors.imu, vessel.sensors.imu.angle_deg, rate=100)
    errors = SubElement(imu, "imu")
    _fill(errors, orientation_reference_frame={"localization": "ENU"})
    for quantity, sd, bias in (
        ("angular_velocity", instruments.GYRO_SD, instruments.GYRO_BIAS),
        ("linear_acceleration", instruments.ACCELEROMETER_SD, instruments.ACCELEROMETER_BIAS),
    ):
        axes = SubElement(errors, quantity)
        for axis in "xyz":
            noise = SubElement(SubElement(axes, axis), "noise", type="gaussian")
            _fill(noise, stddev=sd, bias_mean=bias)

    linear, quadratic = vessel.drag.linear, vessel.drag.quadratic
    drag = {"xU": -linear.surge, "yV": -linear.sway, "nR": -linear.yaw}
    drag |= {"xUabsU": -quadratic.surge, "yVabsV": -quadratic.sway, "nRabsR": -quadratic.yaw}
    no_added_mass = dict.fromkeys(("xDotU", "yDotV", "zDotW", "kDotP", "mDotQ", "nDotR"), 0)
    _system(
        model, "Hydrodynamics", link_name=HULL, **drag, **no_added_mass, **_OUT_OF_PLANE_DAMPING
    )


def _thruster(model: Element, thruster: ThrusterSection) -> None:
    name = thruster.name
    engine = _link(model, f"{name}_engine", _ENGINE_MASS, _ENGINE_INERTIA)
    _fill(
        engine,
        pose=(thruster.x, thruster.y, _ENGINE_HEIGHT, 0, 0, math.radians(thruster.angle_deg)),
    )
    propeller = _link(model, f"{name}_propeller", _PROPELLER_MASS, _PROPELLER_INERTIA)
    offset = SubElement(propeller, "pose", relative_to=f"{name}_engine")
    offset.text = _text((*_PROPELLER_FROM_ENGINE, 0, 0, 0))

    limit = {"lower": -math.pi, "upper": math.pi, "effort": 10, "velocity": 10}
    steering = SubElement(model, "joint", name=f"{name}_steering", type="revolute")
    _fill(steering, parent=HULL, child=f"{name}_engine", axis={"xyz": (0, 0, 1), "limit": limit})
    shaft = SubElement(model, "joint", name=f"{name}_shaft", type="revolute")
    axis = {"xyz": (1, 0, 0), "limit": {"effort": 100, "velocity": 100}}
    _fill(shaft, parent=f"{name}_engine", child=f"{name}_propeller", axis=axis)

    _system(
        model,
        "Thruster",
        joint_name=f"{name}_shaft",
        namespace=MODEL,
        topic=f"thrusters/{name}/thrust",
        thrust_coefficient=0.004422,
        fluid_density=1000,
        propeller_diameter=0.2,
        velocity_control="true",
        max_thrust_cmd=thruster.forward,
        min_thrust_cmd=-thruster.reverse,
    )
    _system(
        model,
        "JointPositionController",
        joint_name=f"{name}_steering",
        topic=f"{MODEL}/thrusters/{name}/pos",
        use_velocity_commands="true",
    )


def _link(model: Element, name: str, mass: float, inertia: tuple[float, float, float]) -> Element:
    link = SubElement(model, "link", name=name)
    moments = dict(zip(("ixx", "iyy", "izz"), inertia, strict=True))
    _fill(link, inertial={"mass": mass, "inertia": moments})
    return link


def _sensor(hull: Element, kind: str, at: Mounting, angle_deg: float, rate: int) -> Element:
    sensor = SubElement(hull, "sensor", name=kind, type=kind)
    pose = (at.x, at.y, at.z, 0, 0, math.radians(angle_deg))
    _fill(sensor, pose=pose, always_on="true", update_rate=rate, topic=f"/{kind}")
    return sensor


def _system(parent: Element, name: str, **settings: object) -> None:
    dashed = (
        "navsat"
        if name == "NavSat"
        else "".join(f"-{c.lower()}" if c.isupper() else c for c in name)
    )
    filename = f"gz-sim-{dashed.lstrip('-')}-system"
    _fill(
        SubElement(parent, "plugin", filename=filename, name=f"gz::sim::systems::{name}"),
        **settings,
    )


def _fill(parent: Element, /, **children: object) -> None:
    for tag, value in children.items():
        child = SubElement(parent, tag)
        if isinstance(value, dict):
            _fill(child, **value)
        else:
            child.text = _text(value)


def _text(value: object) -> str:
    return " ".join(map(str, value)) if isinstance(value, tuple) else str(value)
