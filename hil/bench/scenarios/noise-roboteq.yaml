version: 1
about: Noise on a link without checksums raises no false fault
bench: roboteq
off_route_below: 1.0
steps:
  - expect: {mode: follow, speed_above: 0.8, within: 30}
  - {fault: noise, device: stern, amount: 0.0005, expect: {mode: follow, lasting: 10}}
