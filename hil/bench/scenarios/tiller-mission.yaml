version: 1
about: A whole mission on two Torqeedos in tiller mode
bench: tiller
mission: short
off_route_below: 2.5
steps:
  - expect: {says: the mission is complete, within: 120}
  - expect: {mode: hold, drift_below: 1.0, lasting: 2}
