# A real boat. Copy this and name your own devices, or have `usv init` write it.
version: 1
profile: boat
estimator: true   # false if your own node publishes `odom`
# vessel: my-boat.yaml
# links:
#   left: {protocol: torqeedo, port: /dev/serial/by-id/usb-FTDI_A1-if00-port0, thrusters: left}
#   right: {protocol: torqeedo, port: /dev/serial/by-id/usb-FTDI_B2-if00-port0, thrusters: right}
# nmea:
#   ports:
#     gnss: {port: /dev/serial/by-id/usb-u-blox-if00, baud: 115200}
#     wind: {port: /dev/serial/by-id/usb-FTDI_C3-if00-port0, baud: 4800}
