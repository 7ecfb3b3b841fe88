version: 1
about: With the only adapter pulled the boat stops, and plugging it in starts nothing
bench: line
steps:
  - expect: {mode: follow, speed_above: 0.8, within: 30}
  - {fault: unplug, device: board, expect: {idle: all, mode: stopped, within: 0.4}}
  - {after: 1, clear: unplug, device: board, expect: {idle: all, mode: stopped, lasting: 2}}
  - operator: reset
  - {operator: arm, expect: {driving: all, within: 5}}
