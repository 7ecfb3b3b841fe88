version: 1
about: A frozen compass is found by the thrust, where nothing measures the turn
bench: roboteq
steps:
  - expect: {mode: follow, speed_above: 0.8, within: 30}
  - {fault: frozen_heading, expect: {mode: adrift, idle: all, says: check the compass, within: 12}}
