version: 1
about: A whole mission on two Torqeedos in motor mode
bench: torqeedo
mission: short
off_route_below: 2.5
steps:
  - expect: {says: the mission is complete, within: 120}
  - expect: {mode: hold, drift_below: 1.0, lasting: 2}
