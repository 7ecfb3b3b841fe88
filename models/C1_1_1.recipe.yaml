# The paper's best agent without wind: observation PF1, both reward weights 0.1.
version: 1
vessel: wamv-x
task: {episodes: calm, observation: pf1, action: wrench, period: 0.5, reward: paper}
steps: 400000
# The paper gives no settings for PPO. Those not named here are the defaults of Stable-Baselines3.
boats: 64
learning_rate: 0.002
settings: {n_steps: 64, batch_size: 1024, n_epochs: 5}
