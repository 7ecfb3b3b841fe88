# Two steerable thrusters on one microcontroller, and one instrument for all the rest.
version: 1
vessel: wamv-h
devices:
  board: {kind: line, thrusters: [left, right]}
  weather: {kind: nmea, sentences: [GGA, VTG, HDT, ROT, MWV], rate: 10}
