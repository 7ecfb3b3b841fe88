"""The nodes and their wiring, without rclpy."""
