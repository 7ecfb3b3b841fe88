version: 1
about: Without a fix the thrust is cut, and with it back the boat holds
bench: roboteq
steps:
  - expect: {mode: follow, speed_above: 0.8, within: 30}
  - {fault: no_fix, expect: {mode: adrift, idle: all, within: 0.55}}
  - {after: 2, clear: no_fix, expect: {mode: hold, within: 3}}
  - {operator: resume, expect: {mode: follow, speed_above: 0.6, within: 30}}
