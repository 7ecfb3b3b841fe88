# As `line`, with all of the reference firmware running under MicroPython.
version: 1
vessel: wamv-h
devices:
  board: {kind: line, thrusters: [left, right], micropython: true}
  weather: {kind: nmea, sentences: [GGA, VTG, HDT, ROT, MWV], rate: 10}
