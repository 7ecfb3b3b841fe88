"""The simulated boat, its weather and sensors, and the scores of a run."""
