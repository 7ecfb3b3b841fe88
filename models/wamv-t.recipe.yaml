# The shipped policy for wamv-t. It trims the PID of wamv-t.gains.yaml.
version: 1
vessel: wamv-t
task:
  period: 0.3
  missions: 0.2
  storms: 0.35
  costs:
    fine_cross_track: 0.06
    speed: 0.2
    fine_speed: 0.04
    heading: 0.15
    fine_heading: 0.06
    thrust_variation: 0.6
steps: 4000000
boats: 1024
sisters: 4
sister_critic: true
mirror: true
hindsight: true
activation: relu
learning_rate: 0.0015
anneal: true
exploration: 0.12
scale_rewards: true
settings: {n_steps: 32, batch_size: 2048, n_epochs: 1, gamma: 0.97, gae_lambda: 0.9}
