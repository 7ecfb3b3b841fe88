# Longer than any fault needs, with a turn early in it.
version: 1
origin: {latitude: 53.1802, longitude: 5.3984}
steps:
  - follow: [[0, 0], [10, 0], [20, 8], [200, 8]]
