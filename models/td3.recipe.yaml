# A starting point for TD3. No shipped model comes from it.
version: 1
vessel: wamv-x
algorithm: td3
task: {episodes: calm, observation: pf1, action: wrench, period: 0.5, reward: paper}
steps: 100000
boats: 16
activation: relu
learning_rate: 0.001
exploration: 0.3
settings: {learning_starts: 4000, gradient_steps: 2, gamma: 0.95, buffer_size: 100000}
