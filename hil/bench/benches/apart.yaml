# The stack in a network namespace of its own, as if on another computer. The bench cannot reach
# its ROS graph, so the restart command arms it too.
version: 1
vessel: wamv-x
devices:
  bow: {kind: roboteq, thrusters: [left_front, right_front]}
  stern: {kind: roboteq, thrusters: [left_rear, right_rear]}
  weather: {kind: nmea, sentences: [GGA, VTG, HDT, ROT, MWV], rate: 10}
stack:
  restart: [unshare, --map-root-user, --net, sh, -c, 'ip link set lo up && exec "$@"', sh,
            "{python}", -m, usv_control.cli, run, "{parameters}", --arm]
