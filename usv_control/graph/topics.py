"""Every topic, by its name in the namespace."""

from usv_control.graph.bus import Delivery, Topic
from usv_control.messages import diagnostics, internal, missions, pictures, sensors, standard
from usv_control.messages.internal import as_json
from usv_control.safety.reports import (
    FOLLOWER,
    KEEPER,
    ControllerReport,
    DriveReadings,
    MissionReport,
    Offer,
    Order,
    RecorderReport,
    Request,
    Retuning,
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
COURSE = Topic("course", sensors.COURSE)
RATE_OF_TURN = Topic("rate_of_turn", sensors.TURN_RATE)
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
THRUSTER_TELEMETRY = Topic("thrusters/telemetry", as_json(DriveReadings))
FINDINGS = Topic("/diagnostics", diagnostics.FINDINGS, Delivery.EVENT)

# What the monitor says
MODE = Topic("mode", standard.TEXT, Delivery.LATCHED)
STATUS = Topic("status", as_json(Status))
DIAGNOSTICS_PERIOD = 1.0
DIAGNOSTICS = Topic("/diagnostics", internal.DIAGNOSTICS, Delivery.EVENT)

# For RViz and Foxglove
MARKERS = Topic("markers", pictures.PICTURE, optional=True)
CHART = Topic("chart", pictures.PICTURE, Delivery.LATCHED, optional=True)
TF = Topic("/tf", pictures.TRANSFORM, optional=True)

# Between our own nodes. These may change from release to release, but old logs must still read.
ORDER = Topic("internal/order", as_json(Order))
ROUTE = Topic("internal/route", internal.ROUTE, Delivery.LATCHED)
OFFER = Topic("internal/offer", as_json(Offer), Delivery.EVENT)
FOLLOWER_REPORT = Topic("internal/path_follower", as_json(ControllerReport))
KEEPER_REPORT = Topic("internal/station_keeper", as_json(ControllerReport))
THRUSTERS_REPORT = Topic("internal/thrusters", as_json(ThrustersReport))
TRAFFIC = Topic("internal/serial", as_json(Traffic), Delivery.EVENT)
MISSION_REPORT = Topic("internal/mission", as_json(MissionReport))
SEND_MISSION = Topic("internal/mission/send", missions.MISSION, Delivery.EVENT)
SAILED_MISSION = Topic("internal/mission/sailed", missions.MISSION, Delivery.LATCHED)
RECORDER_REPORT = Topic("internal/recorder", as_json(RecorderReport), Delivery.LATCHED)

# For the log alone
REQUEST = Topic("internal/request", as_json(Request), Delivery.JOURNAL)
RETUNING = Topic("internal/retuning", as_json(Retuning), Delivery.JOURNAL)
TICKS = {
    node: Topic(f"internal/{node}/ticks", internal.TABLE, Delivery.JOURNAL)
    for node in (FOLLOWER, KEEPER)
}
INSIGHTS = {
    FOLLOWER: Topic(f"internal/{FOLLOWER}/observations", internal.TABLE, Delivery.JOURNAL),
    KEEPER: Topic(f"internal/{KEEPER}/weights", internal.TABLE, Delivery.JOURNAL),
}
