# Your own nodes publish `odom` and `anemometer`, and drive the thrusters from `thrusters/command`.
version: 1
profile: topics
