version: 1
about: After a jump that lasts, the boat holds where it is, and does not chase it
bench: roboteq
mission: hold
steps:
  - {after: 4, fault: jump, expect: {mode: adrift, says: jump, within: 3}}
  - expect: {mode: hold, within: 4}
  - expect: {mode: hold, drift_below: 1.0, lasting: 5}
