"""How your board is wired. These are the pins of a Raspberry Pi Pico."""

UART_ID, TX_PIN, RX_PIN, BAUD = 0, 0, 1, 115200

# For each channel: its ESC's pin, its steering servo's, and one that its driver pulls low on a
# fault. The last two may be None.
CHANNELS = ((2, None, None), (4, None, None))

ESC_RANGE_US, ESC_DEAD_BAND_US = 400, 25
SERVO_RANGE_US, SERVO_RANGE_DEG = 500, 90
"""Either way from 1500 µs. A negative range turns the servo round."""

KILL_PIN = 14
"""The kill switch's spare contact holds it at ground to run, so that a broken wire kills."""
RC_PIN = 15
"""High while the RC multiplexer gives the motors to the transmitter."""
BATTERY_PIN, BATTERY_FULL_SCALE_MV = None, 36300
"""Say 26, if the battery is wired to it through a divider of 11 to 1."""
