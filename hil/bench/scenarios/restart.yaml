version: 1
about: A stack that is restarted under way comes back without thrust
bench: torqeedo
steps:
  - expect: {mode: follow, speed_above: 0.8, within: 30}
  - {restart: true, expect: {mode: disarmed, idle: all, lasting: 4}}
