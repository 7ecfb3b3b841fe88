# The shipped policy for wamv-h. It trims the PID of wamv-h.gains.yaml.
version: 1
vessel: wamv-h
task:
  period: 0.3
  missions: 0.25
  storms: 0.35
  costs:
    fine_cross_track: 0.06
    speed: 0.3
    fine_speed: 0.04
    heading: 0.3
    thrust_variation: 0.75
    azimuth: 0.8
steps: 5000000
boats: 1024
sisters: 4
mirror: true
hindsight: true
activation: relu
learning_rate: 0.002
anneal: true
exploration: 0.25
scale_rewards: true
settings: {n_steps: 32, batch_size: 2048, n_epochs: 1, gamma: 0.965, gae_lambda: 0.9}
