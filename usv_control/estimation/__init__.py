"""Filters between the sensors and the controllers."""
