version: 1
about: A blocked propeller is named, the boat holds, and it goes on once that is free
bench: torqeedo
steps:
  - expect: {mode: follow, speed_above: 0.8, within: 30}
  - {fault: blocked, device: right, expect: {says: propeller blocked, mode: hold, within: 0.5}}
  - {after: 1, clear: blocked, device: right}
  - {operator: resume, expect: {mode: follow, speed_above: 0.6, within: 30}}
