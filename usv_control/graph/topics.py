"""Every topic, by its name in the namespace."""

from usv_control.graph.bus import Delivery, Topic
from usv_control.messages import internal, sensors, standard
from usv_control.messages.internal import as_json
from usv_control.safety.reports import (
    ControllerReport,
    MissionReport,
    Offer,
    Order,
    Status,
    ThrustersReport,
)
from usv_control.signals import Traffic

CLOCK = Topic("/clock", standard.CLOCK)

# Sensors
ODOM = Topic("odom", standard.ODOMETRY)
ANEMOMETER = Topic("anemometer", standard.AIR)
FIX = Topic("fix", sensors.FIX)
HEADING = Topic("heading", sensors.HEADING)
IMU = Topic("imu", sensors.IMU)
DATUM = Topic("datum", sensors.FIX, Delivery.LATCHED)
BATTERY = Topic("battery", standard.BATTERY)
GROUND_TRUTH = Topic("ground_truth", standard.ODOMETRY)

# Planners
PATH = Topic("path", standard.PATH, Delivery.EVENT)
GOAL_POSE = Topic("goal_pose", standard.GOAL, Delivery.EVENT)
SPEED = Topic("speed", standard.NUMBER, Delivery.CONDITION)
FENCE = Topic("fence", standard.POLYGON, Delivery.CONDITION)

# People
JOY = Topic("joy", standard.JOYSTICK)
CMD_VEL = Topic("cmd_vel", standard.VELOCITY)
ESTOP = Topic("estop", standard.FLAG, Delivery.CONDITION)
EXTERNAL_CONTROL = Topic("external_control", standard.FLAG, Delivery.CONDITION)
HEARTBEAT = Topic("heartbeat", standard.PULSE)

# From a controller's wish to the thrusters
FOLLOWER_WRENCH = Topic("path_follower/wrench", standard.WRENCH)
KEEPER_WRENCH = Topic("station_keeper/wrench", standard.WRENCH)
ACHIEVED = Topic("wrench/achieved", standard.WRENCH)
COMMAND = Topic("thrusters/command", standard.THRUSTS)
THRUSTER_STATE = Topic("thrusters/state", standard.THRUSTS)
THRUSTER_FEEDBACK = Topic("thrusters/feedback", standard.THRUSTS)

# What the monitor says
MODE = Topic("mode", standard.TEXT, Delivery.LATCHED)
STATUS = Topic("status", as_json(Status))
DIAGNOSTICS = Topic("/diagnostics", internal.DIAGNOSTICS, Delivery.EVENT)

# Between our own nodes; these may change from release to release
ORDER = Topic("internal/order", as_json(Order))
ROUTE = Topic("internal/route", internal.ROUTE, Delivery.LATCHED)
OFFER = Topic("internal/offer", as_json(Offer), Delivery.EVENT)
FOLLOWER_REPORT = Topic("internal/path_follower", as_json(ControllerReport))
KEEPER_REPORT = Topic("internal/station_keeper", as_json(ControllerReport))
THRUSTERS_REPORT = Topic("internal/thrusters", as_json(ThrustersReport))
TRAFFIC = Topic("internal/serial", as_json(Traffic), Delivery.EVENT)
MISSION_REPORT = Topic("internal/mission", as_json(MissionReport))
