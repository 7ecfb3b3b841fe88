"""`usv replay`: the recorded inputs of a run through the code as it is now."""
