"""Signals to and from ROS messages."""
