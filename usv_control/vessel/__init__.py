"""The boat as data: hull, thrusters and sensors; frames and geodesy."""
