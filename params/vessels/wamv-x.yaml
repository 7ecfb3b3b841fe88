# WAM-V 16 in layout X: four fixed thrusters at 45°.
# Masses, drag, windage and thrust limits are those of VRX (osrf/vrx, branch jazzy).
version: 1
name: wamv-x
length: 4.9                 # m
mass: 314.4                 # kg, with VRX's default sensors
yaw_inertia: 803.5          # kg·m², about the origin
centre_of_gravity_x: -0.081 # m
drag:
  linear: {surge: 100, sway: 100, yaw: 800}
  quadratic: {surge: 150, sway: 100, yaw: 800}
windage: {model: vrx, surge: 0.5, sway: 0.5, yaw: 0.33}
cruise_speed: 1.5           # m/s
max_speed: 3.0              # m/s
thrusters:
  - name: left_rear
    x: -2.374
    y: 1.027
    angle_deg: 45
    forward: 2353.5
    reverse: 1000
  - name: right_rear
    x: -2.374
    y: -1.027
    angle_deg: -45
    forward: 2353.5
    reverse: 1000
  - name: left_front
    x: 1.6
    y: 0.7
    angle_deg: -45
    forward: 2353.5
    reverse: 1000
  - name: right_front
    x: 1.6
    y: -0.7
    angle_deg: 45
    forward: 2353.5
    reverse: 1000
sensors:                    # VRX's are nearly perfect; state your own sensors' errors
  gnss: {x: -0.85, z: 1.3, position_sd: 0.02}
  imu: {x: 0.3, y: -0.2, z: 1.3}
  compass: {sd_deg: 0.3}
