version: 1
about: A fix that jumps for a second is ridden out
bench: line
off_route_below: 1.5
steps:
  - expect: {mode: follow, speed_above: 0.8, within: 30}
  - fault: jump
  - {after: 1, clear: jump, expect: {mode: follow, lasting: 5}}
