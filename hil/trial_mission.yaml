# From where VRX's boat starts, over open water, with two turns.
version: 1
speed: 1.5
steps:
  - follow: [[-532, 162], [-522, 177.5], [-510, 182], [-504, 192]]
  - hold: {x: -504, y: 192, heading: 210, seconds: 2}
