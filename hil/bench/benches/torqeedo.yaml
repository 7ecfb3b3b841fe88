# Two Torqeedo outboards, with the stack as the master of each bus.
version: 1
vessel: ../vessels/outboards.yaml
devices:
  left: {kind: torqeedo, thrusters: left}
  right: {kind: torqeedo, thrusters: right}
  gnss: {kind: nmea, sentences: [GGA, VTG], rate: 10}
  compass: {kind: nmea, sentences: [HDT, ROT], rate: 10, baud: 38400}
  wind: {kind: nmea, sentences: [MWV], rate: 4, baud: 4800}
