version: 1
about: The kill switch latches a stop, and releasing it starts nothing
bench: line
steps:
  - expect: {mode: follow, speed_above: 0.8, within: 30}
  - {fault: kill_switch, expect: {mode: stopped, idle: all, says: kill switch, within: 0.15}}
  - {operator: reset, refused: kill switch}
  - {clear: kill_switch, expect: {mode: stopped, idle: all, lasting: 2}}
  - {operator: reset, expect: {mode: disarmed, idle: all, within: 1}}
