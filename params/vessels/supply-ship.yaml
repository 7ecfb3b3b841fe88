# The 76 m offshore supply ship of J. Mar. Sci. Eng. 2025, 13(5), 993, for `usv reproduce dp`.
# Added mass and drag are the paper's (38). It gives no mass, thrusters or windage: those are assumed.
# Thruster arms, limits and lag follow supply.py of cybergalactic/PythonVehicleSimulator.
version: 1
name: supply-ship
length: 76.2                # m
mass: 4.591e+6              # kg
yaw_inertia: 3.7454e+9      # kg·m², added inertia included
added_mass: {surge: 0.7212e+6, sway: 3.6921e+6, sway_yaw: 1.0234e+6}
drag:
  linear: {surge: 5.0242e+4, sway: 2.7229e+5, yaw: 4.1894e+8}
  quadratic: {surge: 1.0179e+3, sway: 1.7860e+4, yaw: 0}
  coupling: {y_r: -4.3933e+6, yv_r: -3.0068e+5, n_v: -4.3821e+6, nv_v: -2.4684e+5, nv_r: 6.5759e+6}
windage: {surge: 130, sway: 365, yaw: 2600}
cruise_speed: 2.0           # m/s
max_speed: 6.0              # m/s
thrusters:
  - {name: port_main, x: -38, y: 8, forward: 799000, reverse: 799000, lag: 1}
  - {name: starboard_main, x: -38, y: -8, forward: 799000, reverse: 799000, lag: 1}
  - {name: aft_stern_tunnel, x: -30, y: 0, angle_deg: 90, forward: 200000, reverse: 200000, lag: 1}
  - {name: stern_tunnel, x: -22, y: 0, angle_deg: 90, forward: 200000, reverse: 200000, lag: 1}
  - {name: bow_tunnel, x: 30, y: 0, angle_deg: 90, forward: 200000, reverse: 200000, lag: 1}
  - name: bow_azimuth
    x: 22
    y: 0
    forward: 200000
    reverse: 200000
    lag: 1
    azimuth: {min_deg: -180, max_deg: 180, rate_deg_s: 12}
