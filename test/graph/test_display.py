import math
from pathlib import Path

import pytest
import yaml
from outings import ROUND_THE_ISLAND
from rclpy.serialization import deserialize_message
from rosbags.typesys import Stores, get_typestore
from trials import armed, square
from visualization_msgs.msg import Marker, MarkerArray

from usv_control.graph import topics
from usv_control.graph.bus import Delivery
from usv_control.graph.display import DisplayNode
from usv_control.graph.parameters import load_parameters
from usv_control.graph.setup import Setup
from usv_control.signals import FramedPoints


def watching(trial, setup):
    DisplayNode(trial.bus, setup)
    collect = trial.bus.tap([topics.MARKERS, topics.CHART, topics.TF])
    trial.send(topics.FENCE, FramedPoints(square(200)))
    trial.run(6.0)
    return {topic: data for _, topic, data in collect()}


def test_rviz_gets_the_boat_its_thrust_the_wind_the_route_and_the_fences():
    trial = armed(
        {"simulator.wind_from_deg": 0, "simulator.gustiness": 0}, mission=ROUND_THE_ISLAND
    )
    last = watching(trial, trial.setup)
    drawn = {
        marker.ns: marker
        for topic in (topics.MARKERS, topics.CHART)
        for marker in deserialize_message(last[topic], MarkerArray).markers
    }
    assert {marker.header.frame_id for marker in drawn.values()} == {"map"}
    assert drawn["status"].text == "follow: following the path"
    assert drawn["goal"].action == Marker.DELETE
    bow = drawn["hull"].points[0].x - trial.setup.vessel.length / 2
    assert bow == pytest.approx(trial.boat.pose.x, abs=0.5)
    for name, bearing in ("wind", -math.pi / 2), ("thrust left", 0.0):
        tail, head = drawn[name].points
        assert math.atan2(head.y - tail.y, head.x - tail.x) == pytest.approx(bearing, abs=0.4)
    assert (drawn["route"].points[-1].x, drawn["fence"].points[1].x) == (8, 200)
    assert len(drawn["mission fence"].points) > 200

    frames = get_typestore(Stores.ROS2_JAZZY).deserialize_cdr(
        last[topics.TF], "tf2_msgs/msg/TFMessage"
    )
    (link,) = frames.transforms
    assert (link.header.frame_id, link.child_frame_id) == ("map", "base_link")
    assert link.transform.translation.x == pytest.approx(trial.boat.pose.x, abs=0.3)


def test_the_frame_is_left_to_whoever_makes_the_odometry():
    last = watching(armed(), Setup(load_parameters("topics", {})))
    assert (topics.MARKERS in last, topics.TF in last) == (True, False)


def test_the_rviz_configuration_names_only_topics_that_the_graph_has():
    text = (Path(__file__).parents[2] / "rviz" / "usv.rviz").read_text()
    manager = yaml.safe_load(text)["Visualization Manager"]
    used = [part["Topic"] for part in manager["Displays"] + manager["Tools"] if "Topic" in part]
    assert {one["Value"]: one["Durability Policy"] == "Transient Local" for one in used} == {
        f"/usv/{topic.name}": topic.delivery is Delivery.LATCHED
        for topic in (topics.CHART, topics.MARKERS, topics.ODOM, topics.GOAL_POSE)
    }
