version: 1
about: A Torqeedo that loses its cable stops itself, and returns gently
bench: torqeedo
steps:
  - expect: {mode: follow, speed_above: 0.8, within: 30}
  - {fault: cut, device: left, expect: {idle: left, mode: hold, says: no thrust from left, within: 0.7}}
  - {after: 2, clear: cut, device: left}
  - {operator: resume, expect: {mode: follow, speed_above: 0.6, within: 30}}
  - expect: {driving: all, within: 3}
