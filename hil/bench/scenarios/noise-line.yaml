version: 1
about: One bad byte in 500 on a checked link does not end the mission
bench: line
mission: short
off_route_below: 1.0
steps:
  - {fault: noise, device: board}
  - expect: {says: the mission is complete, within: 120}
  - expect: {mode: hold, drift_below: 0.3, lasting: 2}
