version: 1
about: Frames that arrive in pieces on every cable change nothing
bench: torqeedo
mission: short
off_route_below: 2.5
steps:
  - fault: split
  - expect: {says: the mission is complete, within: 120}
  - expect: {mode: hold, drift_below: 1.0, lasting: 2}
