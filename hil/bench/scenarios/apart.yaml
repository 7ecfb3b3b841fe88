version: 1
about: A whole mission with the stack in another network namespace
bench: apart
mission: short
arm: false
steps:
  - expect: {mode: follow, within: 30}
  - expect: {says: the mission is complete, within: 120}
  - expect: {mode: hold, drift_below: 0.3, lasting: 2}
