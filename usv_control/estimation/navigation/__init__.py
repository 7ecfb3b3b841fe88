"""GNSS, heading and IMU to odometry."""
