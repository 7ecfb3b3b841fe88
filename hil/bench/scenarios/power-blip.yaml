version: 1
about: A Roboteq that restarts has its watchdog set again
bench: roboteq
steps:
  - expect: {mode: follow, speed_above: 0.8, within: 30}
  - {fault: power_off, device: stern}
  - {after: 0.2, clear: power_off, device: stern}
  - {after: 2, expect: {driving: all, within: 3}}
  - {fault: cut, device: stern, expect: {idle: [left_rear, right_rear], within: 0.3}}
