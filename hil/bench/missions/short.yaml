# A leg, a turn and a hold, in about half a minute.
version: 1
origin: {latitude: 53.1802, longitude: 5.3984}
fence: [[-25, -25], [45, -25], [45, 35], [-25, 35]]
steps:
  - follow: [[0, 0], [12, 0], [20, 5]]
  - hold: {x: 20, y: 5, heading: 60, seconds: 3}
