# The built-in simulator plays the boat.
version: 1
profile: sim
