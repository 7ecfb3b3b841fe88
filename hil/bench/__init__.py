"""The hardware-in-the-loop bench: a simulated boat behind real serial ports."""
