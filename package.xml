<?xml version="1.0"?>
<package format="3">
  <name>usv_control</name>
  <version>0.2.4</version>
  <description>Path following and station keeping for unmanned surface vessels</description>
  <maintainer email="maintainers@usv-control.invalid">The usv_control maintainers</maintainer>
  <license>Apache-2.0</license>

  <!-- The Python libraries are in setup.py: several are newer than ROS's, or have no rosdep key. -->
  <exec_depend>diagnostic_msgs</exec_depend>
  <exec_depend>geometry_msgs</exec_depend>
  <exec_depend>launch</exec_depend>
  <exec_depend>launch_ros</exec_depend>
  <exec_depend>nav_msgs</exec_depend>
  <exec_depend>rcl_interfaces</exec_depend>
  <exec_depend>rclpy</exec_depend>
  <exec_depend>rmw_fastrtps_cpp</exec_depend>
  <exec_depend>rosgraph_msgs</exec_depend>
  <exec_depend>sensor_msgs</exec_depend>
  <exec_depend>std_msgs</exec_depend>
  <exec_depend>std_srvs</exec_depend>
  <exec_depend>tf2_msgs</exec_depend>
  <exec_depend>visualization_msgs</exec_depend>

  <test_depend>python3-pytest</test_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
