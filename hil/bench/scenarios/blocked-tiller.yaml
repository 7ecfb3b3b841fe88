version: 1
about: A blocked propeller is overheard in tiller mode
bench: tiller
steps:
  - expect: {mode: follow, speed_above: 0.8, within: 30}
  - {fault: blocked, device: left, expect: {says: E05 propeller blocked, mode: hold, within: 0.5}}
