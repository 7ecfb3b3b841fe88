version: 1
about: A whole mission with the reference firmware under MicroPython
bench: firmware
mission: short
off_route_below: 1.0
steps:
  - expect: {says: the mission is complete, within: 120}
  - expect: {mode: hold, drift_below: 0.3, lasting: 2}
