"""Reference firmware for the line protocol. It runs under MicroPython."""
