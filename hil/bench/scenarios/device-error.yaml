version: 1
about: A controller that reports overvoltage is named, and left out until it recovers
bench: roboteq
steps:
  - expect: {mode: follow, speed_above: 0.8, within: 30}
  - {fault: error, device: stern, expect: {says: overvoltage, within: 0.5}}
  - {after: 1, clear: error, device: stern, expect: {driving: all, within: 5}}
