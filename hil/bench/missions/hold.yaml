version: 1
origin: {latitude: 53.1802, longitude: 5.3984}
steps:
  - hold: {x: 0, y: 0, heading: 315, seconds: 3600}
