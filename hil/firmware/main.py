"""Reference firmware: copy this, board.py and thruster_link.py to a board with MicroPython."""

import time

import board
from machine import ADC, PWM, UART, WDT, Pin
from thruster_link import ThrusterLink

NEUTRAL_US = 1500


def pulse_output(pin: int) -> PWM:
    output = PWM(Pin(pin))
    output.freq(50)
    return output


def esc_pulse_us(throttle: int) -> int:
    beyond = abs(throttle) * (board.ESC_RANGE_US - board.ESC_DEAD_BAND_US) // 1000
    size = board.ESC_DEAD_BAND_US + beyond if throttle else 0
    return NEUTRAL_US + size if throttle > 0 else NEUTRAL_US - size


def servo_pulse_us(tenths_of_a_degree: int) -> int:
    share = max(-1, min(1, tenths_of_a_degree / (10 * board.SERVO_RANGE_DEG)))
    return NEUTRAL_US + round(share * board.SERVO_RANGE_US)


def run() -> None:
    uart = UART(board.UART_ID, board.BAUD, tx=Pin(board.TX_PIN), rx=Pin(board.RX_PIN))
    escs = [pulse_output(esc) for esc, _, _ in board.CHANNELS]
    servos = [None if pin is None else pulse_output(pin) for _, pin, _ in board.CHANNELS]
    faults = [
        None if pin is None else Pin(pin, Pin.IN, Pin.PULL_UP) for _, _, pin in board.CHANNELS
    ]
    kill, rc = Pin(board.KILL_PIN, Pin.IN, Pin.PULL_UP), Pin(board.RC_PIN, Pin.IN, Pin.PULL_DOWN)
    battery = None if board.BATTERY_PIN is None else ADC(Pin(board.BATTERY_PIN))
    link = ThrusterLink(len(escs))
    watchdog = None
    last = time.ticks_ms()
    while True:
        link.killed, link.taken_over = bool(kill.value()), bool(rc.value())
        link.faulty = [pin is not None and not pin.value() for pin in faults]
        if battery:
            link.millivolts = battery.read_u16() * board.BATTERY_FULL_SCALE_MV // 65535
        now = time.ticks_ms()
        answer = link.step(time.ticks_diff(now, last), uart.read(uart.any()) if uart.any() else b"")
        last = now
        # The pulses go on by themselves, so if this loop hangs or fails, the chip must be reset.
        # That cannot be undone, so it waits for a computer: till then, files can be edited.
        if answer and not watchdog:
            watchdog = WDT(timeout=250)
        for k, esc in enumerate(escs):
            esc.duty_ns(1000 * esc_pulse_us(link.throttle[k]))
            if servos[k] and link.azimuth[k] is not None:
                servos[k].duty_ns(1000 * servo_pulse_us(link.azimuth[k]))
        if answer:
            uart.write(answer)
        if watchdog:
            watchdog.feed()
        time.sleep_ms(2)


run()
