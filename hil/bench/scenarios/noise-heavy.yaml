version: 1
about: A link drowned in noise stops the boat, which stays stopped
bench: line
steps:
  - expect: {mode: follow, speed_above: 0.8, within: 30}
  - {fault: noise, device: board, amount: 0.3, expect: {idle: all, mode: stopped, within: 0.6}}
  - {clear: noise, device: board, expect: {idle: all, mode: stopped, lasting: 3}}
