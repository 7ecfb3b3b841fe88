version: 1
about: With one cable cut the controller's watchdog stops its motors, and the rest go on
bench: roboteq
steps:
  - expect: {mode: follow, speed_above: 0.8, within: 30}
  - {fault: cut, device: bow, expect: {idle: [left_front, right_front], within: 0.3}}
  - expect: {says: no thrust from left_front, driving: [left_rear, right_rear], within: 0.5}
  - {after: 2, clear: cut, device: bow, expect: {driving: all, within: 3}}
