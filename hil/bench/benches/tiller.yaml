# Two Torqeedo outboards with their own batteries, with the stack as each one's tiller.
version: 1
vessel: ../vessels/outboards.yaml
devices:
  left: {kind: torqeedo_tiller, thrusters: left}
  right: {kind: torqeedo_tiller, thrusters: right}
  gnss: {kind: nmea, sentences: [GGA, VTG], rate: 10}
  compass: {kind: nmea, sentences: [HDT, ROT], rate: 10, baud: 38400}
  wind: {kind: nmea, sentences: [MWV], rate: 4, baud: 4800}
