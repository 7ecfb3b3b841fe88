"""Path following: the learned policy, the classical laws beneath it, and the guard."""
