"""The microcontroller's end of the line protocol, without pins or clocks. MicroPython runs it.

The outputs are zero unless numbered, checked commands keep coming, and one of them has been zero.
"""

LONGEST_LINE = 200
LONGEST_WATCHDOG_MS = 1000
START_UP_MS = 1000
"""An ESC must see neutral for a while before it will run."""


def crc16(data: bytes) -> int:
    """CRC-16/CCITT-FALSE."""
    crc = 0xFFFF
    for byte in data:
        mixed = (crc >> 8) ^ byte
        mixed ^= mixed >> 4
        crc = ((crc << 8) ^ (mixed << 12) ^ (mixed << 5) ^ mixed) & 0xFFFF
    return crc


class ThrusterLink:
    """Set the inputs, call `step` every few milliseconds, and put the outputs on the pins."""

    def __init__(self, channels: int) -> None:
        # Inputs
        self.killed = self.taken_over = False
        self.faulty = [False] * channels
        self.millivolts = 0
        # Outputs
        self.throttle = [0] * channels
        """From -1000 to 1000."""
        self.azimuth: list[int | None] = [None] * channels
        """In tenths of a degree, anticlockwise; None until it has been told."""

        self._obeying = False
        self._watchdog_ms = 250
        self._silence_ms = self._running_ms = 0
        self._number: int | None = None
        self._line = b""

    def step(self, elapsed_ms: int, received: bytes) -> bytes:
        """Returns the bytes to send."""
        self._running_ms = min(self._running_ms + elapsed_ms, START_UP_MS)
        self._silence_ms = min(self._silence_ms + elapsed_ms, LONGEST_WATCHDOG_MS)
        if self._silence_ms >= self._watchdog_ms:
            self._number = None
        if self._number is None or self.killed or self.taken_over:
            self._stop()
        lines = (self._line + received).split(b"\n")
        self._line = lines.pop()[-LONGEST_LINE:]
        return b"".join([self._answer(line.strip()) for line in lines])

    def _stop(self) -> None:
        self._obeying = False
        self.throttle = [0] * len(self.throttle)

    def _answer(self, line: bytes) -> bytes:
        text = line[:-5]
        if len(line) > LONGEST_LINE or line[-5:].upper() != _check(text):
            return b""
        words = text.split()
        try:
            number = int(words[1].decode())
            if not 0 <= number <= 999 or words[0] not in (b"C", b"Q"):
                return b""
            if words[0] == b"C":
                self._obey(number, [word.decode() for word in words[2:]])
        except (ValueError, IndexError):
            return b""
        return self._state(number)

    def _obey(self, number: int, words: list[str]) -> None:
        watchdog_ms = int(words[0])
        throttle = [int(word) for word in words[1::2]]
        azimuth = [None if word == "=" else int(word) for word in words[2::2]]
        fits = len(throttle) == len(azimuth) == len(self.throttle)
        is_new = self._number is None or 0 < (number - self._number) % 1000 < 500
        if not (fits and is_new and max(throttle) <= 1000 and min(throttle) >= -1000):
            return
        self._number, self._silence_ms = number, 0
        self._watchdog_ms = max(50, min(watchdog_ms, LONGEST_WATCHDOG_MS))
        if self.killed or self.taken_over:
            return
        if not any(throttle) and self._running_ms >= START_UP_MS:
            self._obeying = True
        if self._obeying:
            for k in range(len(throttle)):
                self.throttle[k] = 0 if self.faulty[k] else throttle[k]
                self.azimuth[k] = self.azimuth[k] if azimuth[k] is None else azimuth[k]

    def _state(self, number: int) -> bytes:
        switches = ("K" if self.killed else "") + ("R" if self.taken_over else "") or "-"
        channels = "".join([self._letter(k) for k in range(len(self.throttle))])
        text = f"S {number} {self._watchdog_ms} {switches} {channels} {self.millivolts}".encode()
        return text + _check(text) + b"\n"

    def _letter(self, channel: int) -> str:
        if self.faulty[channel]:
            return "F"
        return "Z" if not self._obeying else "D" if self.throttle[channel] else "-"


def _check(text: bytes) -> bytes:
    return f"*{crc16(text):04X}".encode()
