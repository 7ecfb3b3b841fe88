version: 1
about: A link too slow to steer by stops the boat
bench: line
steps:
  - expect: {mode: follow, speed_above: 0.8, within: 30}
  - {fault: delay, device: board, amount: 0.5, expect: {idle: all, mode: stopped, within: 0.7}}
  - expect: {idle: all, within: 1, lasting: 2}
