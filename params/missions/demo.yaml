# What `usv demo` sails: three turns, then a hold across the wind.
version: 1
speed: 2.0
fence: [[-15, -15], [65, -15], [65, 45], [-15, 45]]
steps:
  - follow: [[0, 0], [22, 0], [38, 12], [38, 28], [20, 30]]
  - hold: {x: 20, y: 30, heading: 275, seconds: 15}
