version: 1
about: A controller whose watchdog cannot be set is not armed
bench: roboteq
arm: false
steps:
  - {fault: no_watchdog, device: bow}
  - {after: 1, operator: arm, refused: its watchdog stays at 0 ms}
  - expect: {mode: disarmed, idle: all}
