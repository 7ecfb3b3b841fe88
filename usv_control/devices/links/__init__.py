"""Thruster links: a driver for each protocol, under the rules that all of them keep."""
