version: 1
about: A short sag only warns, and one that lasts holds the boat
bench: tiller
steps:
  - expect: {mode: follow, speed_above: 0.8, within: 30}
  - {fault: battery_sag, device: left, expect: {says: the battery is low, within: 1}}
  - {after: 1, clear: battery_sag, expect: {mode: follow, lasting: 4}}
  - {fault: battery_sag, device: left, expect: {mode: hold, says: battery is critical, within: 5.2}}
