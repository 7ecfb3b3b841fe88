version: 1
about: A frozen compass is found by the rate of turn, and the thrust is cut
bench: line
steps:
  - expect: {mode: follow, speed_above: 0.8, within: 30}
  - {fault: frozen_heading, expect: {mode: adrift, idle: all, says: check the compass, within: 12}}
  - {clear: frozen_heading, expect: {mode: hold, within: 6}}
