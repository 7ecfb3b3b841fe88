"""The pins and UART of a board, for MicroPython's Unix port: `micropython machine.py ...`.

The UART is standard input and output. Pins are lines of `pin value` on two more pipes, whose
numbers are the arguments. The firmware itself runs unchanged.
"""

import sys

_levels = {}
_serial_in, _serial_out, _pins_in, _pins_out = (
    open(int(number), mode)  # noqa: PTH123, SIM115
    for number, mode in ((0, "rb"), (1, "wb"), (sys.argv[1], "rb"), (sys.argv[2], "wb"))
)


class Pin:
    IN = PULL_UP = PULL_DOWN = None

    def __init__(self, number: int, *_: object) -> None:
        self.number = number

    def value(self) -> int:
        data = _pins_in.read(4096)
        if data == b"":
            sys.exit()
        for line in (data or b"").decode().split("\n")[:-1]:
            pin, level = line.split()
            _levels[int(pin)] = int(level)
        return _levels.get(self.number, 1)


class ADC:
    def __init__(self, pin: Pin) -> None:
        self.read_u16 = pin.value


class PWM:
    def __init__(self, pin: Pin) -> None:
        self._pin, self._width = pin, None

    def freq(self, hertz: int) -> None:
        pass

    def duty_ns(self, width: int) -> None:
        if width != self._width:
            self._width = width
            _pins_out.write(f"{self._pin.number} {width}\n".encode())


class UART:
    def __init__(self, *_: object, **__: object) -> None:
        self._waiting = b""
        self.write = _serial_out.write

    def any(self) -> int:
        self._waiting += _serial_in.read(1000) or b""
        return len(self._waiting)

    def read(self, count: int) -> bytes:
        data, self._waiting = self._waiting[:count], self._waiting[count:]
        return data


class WDT:
    def __init__(self, timeout: int) -> None:
        pass

    def feed(self) -> None:
        pass


sys.modules["machine"] = __import__("__main__")
__import__("main")
