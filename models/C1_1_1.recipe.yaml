# The paper's best agent without wind: observation PF1, both reward weights 0.1.
version: 1
vessel: wamv-x
task: {episodes: calm, observation: pf1, action: wrench, period: 0.5, reward: paper}
steps: 400000
# The paper gives no settings. These are Stable-Baselines3's, batched so as to run ten times as fast.
boats: 64
learning_rate: 0.001
settings: {n_steps: 64, batch_size: 1024, n_epochs: 10}
