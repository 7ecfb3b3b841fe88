# A starting point for SAC. No shipped model comes from it.
version: 1
vessel: wamv-x
algorithm: sac
task: {episodes: calm, observation: pf1, action: wrench, period: 0.5, reward: paper}
steps: 100000
boats: 16
activation: relu
learning_rate: 0.001
settings: {learning_starts: 4000, gradient_steps: 2, gamma: 0.95, buffer_size: 100000}
