"""Station keeping: the actor-critic DP law, its PID, and what they share."""
