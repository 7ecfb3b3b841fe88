"""The reproduction of the paper on path following with PPO."""
