"""Stand-ins for devices. Each is given bytes and the time, and does no I/O of its own."""
