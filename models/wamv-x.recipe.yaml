version: 1
vessel: wamv-x
task:
  period: 0.2
steps: 4000000
boats: 512
learning_rate: 0.002
anneal: true
exploration: 0.3
scale_rewards: true
mirror: true
hindsight: true
settings: {n_steps: 32, batch_size: 2048, n_epochs: 3, gamma: 0.97, gae_lambda: 0.85}
