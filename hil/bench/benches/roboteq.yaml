# Four thrusters in an X on two Roboteq controllers, and a compass that gives no rate of turn.
version: 1
vessel: wamv-x
devices:
  bow: {kind: roboteq, thrusters: [left_front, right_front]}
  stern: {kind: roboteq, thrusters: [left_rear, right_rear]}
  gnss: {kind: nmea, sentences: [RMC], rate: 10}
  compass: {kind: nmea, sentences: [HDT], rate: 10, baud: 4800}
  wind: {kind: nmea, sentences: [MWV], rate: 4, baud: 4800}
