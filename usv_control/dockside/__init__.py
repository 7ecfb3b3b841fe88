"""Checks of a real boat before it sails: `usv thruster test` and `usv doctor`."""
