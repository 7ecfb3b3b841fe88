version: 1
vessel: wamv-x
task:
  period: 0.3
steps: 3000000
boats: 1024
sisters: 4
activation: relu
learning_rate: 0.002
anneal: true
exploration: 0.25
scale_rewards: true
mirror: true
hindsight: true
settings: {n_steps: 32, batch_size: 2048, n_epochs: 1, gamma: 0.965, gae_lambda: 0.9}
