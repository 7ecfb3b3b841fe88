"""Many simulated runs with random weather, faults and commands, under a referee."""
