# VRX's WAM-V, from its GPS and IMU. The datum is the origin of VRX's worlds, so `map` is Gazebo's frame.
version: 1
profile: vrx
sim_time: true
estimator: true
thruster_topics: /wamv/thrusters
datum: {latitude: -33.724223, longitude: 150.679736}
