"""The fields of each kind of message. A log carries them, so that any tool can decode it."""

from collections.abc import Iterator

_XYZ = "float64 x, float64 y, float64 z"
_HEADER = "std_msgs/Header header"
_FIELDS = {
    "builtin_interfaces/Duration": "int32 sec, uint32 nanosec",
    "builtin_interfaces/Time": "int32 sec, uint32 nanosec",
    "diagnostic_msgs/DiagnosticArray": f"{_HEADER}, diagnostic_msgs/DiagnosticStatus[] status",
    "diagnostic_msgs/DiagnosticStatus": "byte level, string name, string message,"
    " string hardware_id, diagnostic_msgs/KeyValue[] values",
    "diagnostic_msgs/KeyValue": "string key, string value",
    "geometry_msgs/Point": _XYZ,
    "geometry_msgs/Point32": "float32 x, float32 y, float32 z",
    "geometry_msgs/Polygon": "geometry_msgs/Point32[] points",
    "geometry_msgs/PolygonStamped": f"{_HEADER}, geometry_msgs/Polygon polygon",
    "geometry_msgs/Pose": "geometry_msgs/Point position, geometry_msgs/Quaternion orientation",
    "geometry_msgs/PoseStamped": f"{_HEADER}, geometry_msgs/Pose pose",
    "geometry_msgs/PoseWithCovariance": "geometry_msgs/Pose pose, float64[36] covariance",
    "geometry_msgs/Quaternion": f"{_XYZ}, float64 w",
    "geometry_msgs/QuaternionStamped": f"{_HEADER}, geometry_msgs/Quaternion quaternion",
    "geometry_msgs/Transform": "geometry_msgs/Vector3 translation,"
    " geometry_msgs/Quaternion rotation",
    "geometry_msgs/TransformStamped": f"{_HEADER}, string child_frame_id,"
    " geometry_msgs/Transform transform",
    "geometry_msgs/Twist": "geometry_msgs/Vector3 linear, geometry_msgs/Vector3 angular",
    "geometry_msgs/TwistStamped": f"{_HEADER}, geometry_msgs/Twist twist",
    "geometry_msgs/TwistWithCovariance": "geometry_msgs/Twist twist, float64[36] covariance",
    "geometry_msgs/Vector3": _XYZ,
    "geometry_msgs/Vector3Stamped": f"{_HEADER}, geometry_msgs/Vector3 vector",
    "geometry_msgs/Wrench": "geometry_msgs/Vector3 force, geometry_msgs/Vector3 torque",
    "geometry_msgs/WrenchStamped": f"{_HEADER}, geometry_msgs/Wrench wrench",
    "nav_msgs/Odometry": f"{_HEADER}, string child_frame_id, geometry_msgs/PoseWithCovariance pose,"
    " geometry_msgs/TwistWithCovariance twist",
    "nav_msgs/Path": f"{_HEADER}, geometry_msgs/PoseStamped[] poses",
    "sensor_msgs/BatteryState": f"{_HEADER}, float32 voltage, float32 temperature, float32 current,"
    " float32 charge, float32 capacity, float32 design_capacity, float32 percentage,"
    " uint8 power_supply_status, uint8 power_supply_health, uint8 power_supply_technology,"
    " bool present, float32[] cell_voltage, float32[] cell_temperature, string location,"
    " string serial_number",
    "sensor_msgs/CompressedImage": f"{_HEADER}, string format, uint8[] data",
    "sensor_msgs/Imu": f"{_HEADER}, geometry_msgs/Quaternion orientation,"
    " float64[9] orientation_covariance, geometry_msgs/Vector3 angular_velocity,"
    " float64[9] angular_velocity_covariance, geometry_msgs/Vector3 linear_acceleration,"
    " float64[9] linear_acceleration_covariance",
    "sensor_msgs/JointState": f"{_HEADER}, string[] name, float64[] position, float64[] velocity,"
    " float64[] effort",
    "sensor_msgs/Joy": f"{_HEADER}, float32[] axes, int32[] buttons",
    "sensor_msgs/NavSatFix": f"{_HEADER}, sensor_msgs/NavSatStatus status, float64 latitude,"
    " float64 longitude, float64 altitude, float64[9] position_covariance,"
    " uint8 position_covariance_type",
    "sensor_msgs/NavSatStatus": "int8 status, uint16 service",
    "std_msgs/Bool": "bool data",
    "std_msgs/ColorRGBA": "float32 r, float32 g, float32 b, float32 a",
    "std_msgs/Empty": "",
    "std_msgs/Float64": "float64 data",
    "std_msgs/Float64MultiArray": "std_msgs/MultiArrayLayout layout, float64[] data",
    "std_msgs/Header": "builtin_interfaces/Time stamp, string frame_id",
    "std_msgs/MultiArrayDimension": "string label, uint32 size, uint32 stride",
    "std_msgs/MultiArrayLayout": "std_msgs/MultiArrayDimension[] dim, uint32 data_offset",
    "std_msgs/String": "string data",
    "tf2_msgs/TFMessage": "geometry_msgs/TransformStamped[] transforms",
    "visualization_msgs/Marker": f"{_HEADER}, string ns, int32 id, int32 type, int32 action,"
    " geometry_msgs/Pose pose, geometry_msgs/Vector3 scale, std_msgs/ColorRGBA color,"
    " builtin_interfaces/Duration lifetime, bool frame_locked, geometry_msgs/Point[] points,"
    " std_msgs/ColorRGBA[] colors, string texture_resource, sensor_msgs/CompressedImage texture,"
    " visualization_msgs/UVCoordinate[] uv_coordinates, string text, string mesh_resource,"
    " visualization_msgs/MeshFile mesh_file, bool mesh_use_embedded_materials",
    "visualization_msgs/MarkerArray": "visualization_msgs/Marker[] markers",
    "visualization_msgs/MeshFile": "string filename, uint8[] data",
    "visualization_msgs/UVCoordinate": "float32 u, float32 v",
}
_RULE = "=" * 80


def definition_of(ros_type: str) -> str:
    """In the `ros2msg` encoding: its own fields, and then those of each type within it."""
    nested = (f"{_RULE}\nMSG: {name}\n{_text(name)}" for name in dict.fromkeys(_within(ros_type)))
    return "".join((_text(ros_type), *nested))


def _text(ros_type: str) -> str:
    return _FIELDS[ros_type].replace(", ", "\n") + "\n"


def _within(ros_type: str) -> Iterator[str]:
    for word in _FIELDS[ros_type].split():
        if "/" in word:
            yield (name := word.removesuffix("[]"))
            yield from _within(name)
