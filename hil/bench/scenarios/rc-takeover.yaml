version: 1
about: While an RC transmitter has the motors the boat is adrift; then it holds
bench: line
steps:
  - expect: {mode: follow, speed_above: 0.8, within: 30}
  - {fault: rc_takeover, expect: {mode: adrift, idle: all, within: 0.15}}
  - {after: 3, clear: rc_takeover, expect: {mode: hold, driving: all, within: 2}}
  - expect: {mode: hold, drift_below: 1.0, lasting: 3}
