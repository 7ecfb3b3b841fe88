"""The graph on real ROS 2: the rclpy adapter, the client and the launcher."""
