"""Station keeping on trial: the benchmark, its tuning, and the reproduction of the DP paper."""
