version: 1
about: Without the anemometer the boat warns, and sails on
bench: line
off_route_below: 1.0
steps:
  - expect: {mode: follow, speed_above: 0.8, within: 30}
  - {fault: void_wind, expect: {says: no anemometer, within: 3.2}}
  - expect: {mode: follow, lasting: 3}
