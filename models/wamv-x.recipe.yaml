# The shipped policy for wamv-x. It trims the PID of wamv-x.gains.yaml.
version: 1
vessel: wamv-x
task:
  period: 0.3
  missions: 0.1
  storms: 0.4
  costs:
    fine_cross_track: 0.03
    speed: 0.06
    fine_speed: 0.03
    heading: 0.1
    fine_heading: 0.05
    thrust_variation: 0.53
steps: 30000000
seed: 1
boats: 1024
sisters: 4
sister_critic: true
levelling: 0.1
mirror: true
hindsight: true
activation: relu
learning_rate: 0.002
anneal: true
exploration: 0.14
scale_rewards: true
settings: {n_steps: 32, batch_size: 2048, n_epochs: 1, gamma: 0.97, gae_lambda: 0.9}
