"""A stand-in for VRX: its topics, winds and tasks, over Gazebo or over our own model."""
