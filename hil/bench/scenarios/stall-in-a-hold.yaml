version: 1
about: Three thrusters hold station when the fourth has stalled
bench: roboteq
mission: hold
weather: {wind: 9, wind_from_deg: 20}
steps:
  - {after: 5, fault: blocked, device: bow, expect: {says: stalled, within: 2}}
  - expect: {mode: hold, drift_below: 0.5, lasting: 10}
