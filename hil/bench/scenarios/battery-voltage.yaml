version: 1
about: A battery known only by its voltage holds the boat when it is flat
bench: roboteq
parameters: {safety.battery_low_voltage: 23.0, safety.battery_critical_voltage: 22.0}
steps:
  - expect: {mode: follow, speed_above: 0.8, within: 30}
  - {fault: battery_sag, expect: {mode: hold, says: battery is critical, within: 5.2}}
