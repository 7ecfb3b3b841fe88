version: 1
about: Frames that come 40 ms late on every cable change nothing
bench: line
mission: short
off_route_below: 1.0
steps:
  - {fault: delay, amount: 0.04}
  - expect: {says: the mission is complete, within: 120}
  - expect: {mode: hold, drift_below: 0.4, lasting: 2}
