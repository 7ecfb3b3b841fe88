import pytest
from rosbags.typesys import Stores, get_types_from_msg, get_typestore

from usv_control.graph.recorder import recorded_topics
from usv_control.messages.definitions import definition_of

JAZZY = get_typestore(Stores.ROS2_JAZZY)


@pytest.mark.parametrize("ros_type", sorted({topic.codec.ros_type for topic in recorded_topics()}))
def test_each_recorded_type_is_defined_as_ros_defines_it(ros_type):
    name, ours = ros_type.replace("/", "/msg/"), get_typestore(Stores.EMPTY)
    ours.register(get_types_from_msg(definition_of(ros_type), name))
    if ros_type == "std_msgs/Empty":  # ROS's generator adds a field that its own file lacks.
        assert definition_of(ros_type).strip() == ""
    else:
        assert ours.hash_rihs01(name) == JAZZY.hash_rihs01(name)
