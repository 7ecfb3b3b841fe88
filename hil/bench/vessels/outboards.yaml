# The WAM-V of wamv-differential with two 2 kW outboards. Their figures are plausible, not measured.
version: 1
name: wamv-outboards
length: 4.9
mass: 283.4
yaw_inertia: 709.8
centre_of_gravity_x: -0.265
drag:
  linear: {surge: 100, sway: 100, yaw: 800}
  quadratic: {surge: 150, sway: 100, yaw: 800}
windage: {surge: 0.5, sway: 1.0, yaw: 0.33}
cruise_speed: 1.3
max_speed: 1.8
thrusters:
  - {name: left, x: -2.374, y: 1.027, forward: 510, reverse: 350, lag: 0.15, watchdog: 0.8}
  - {name: right, x: -2.374, y: -1.027, forward: 510, reverse: 350, lag: 0.15, watchdog: 0.8}
thrust_delay: 0.06
sensors:
  gnss: {x: -0.85, z: 1.3}
  compass: {sd_deg: 0.3}
  anemometer: {angle_deg: 30}
