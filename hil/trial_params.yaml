version: 1
profile: sim
estimator: true
simulator: {wind: 8}
