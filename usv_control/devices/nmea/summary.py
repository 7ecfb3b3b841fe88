"""What a reader has made of its input, for people."""

import math
from collections import Counter

from usv_control.devices.nmea.meanings import Position, Wind
from usv_control.devices.nmea.reader import Reader
from usv_control.devices.nmea.sources import Source
from usv_control.vessel.frames import compass_of_yaw


class Summary:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._counts = Counter[str]()
        self._bytes = 0
        self._wind_speed_sum = 0.0
        self._fix: Position | None = None
        self._yaw: float | None = None

    @property
    def _chosen(self) -> dict[str, Source]:
        choices = self._reader.choices.items()
        return {quantity: choice.source for quantity, choice in choices if choice.source}

    def feed(self, port: str, data: bytes, now: float) -> None:
        self._bytes += len(data.strip())
        for quantity, value, _ in self._reader.feed(port, data, now):
            if isinstance(value, Wind) and value.is_apparent:
                quantity = "apparent_wind"
                self._wind_speed_sum += math.hypot(*value.velocity)
            elif isinstance(value, Position):
                self._fix = value
            elif quantity == "heading" and isinstance(value, float):
                self._yaw = value
            self._counts[quantity] += value is not None

    def fields(self) -> dict[str, object]:
        reader, counts, fix = self._reader, self._counts, self._fix
        winds = counts["apparent_wind"]
        return {
            "fixes": counts["position"],
            "courses": counts["course"],
            "headings": counts["heading"],
            "rates_of_turn": counts["rate_of_turn"],
            "apparent_winds": winds,
            "true_winds": counts["wind"],
            "rejected": reader.corrupt + reader.void.total(),
            "corrupt": reader.corrupt,
            "void": dict(reader.void),
            "ignored": reader.ignored,
            "last_fix": fix and {"latitude": fix.latitude, "longitude": fix.longitude},
            "last_heading_deg": None if self._yaw is None else compass_of_yaw(self._yaw),
            "apparent_wind_mean_mps": self._wind_speed_sum / winds if winds else None,
            "sources": {quantity: source.address for quantity, source in self._chosen.items()},
            "heard": {
                quantity: {source.address: count for source, count in choice.heard.items()}
                for quantity, choice in reader.choices.items()
                if choice.heard
            },
        }

    def rows(self) -> dict[str, object]:
        """`fields`, with nothing nested."""
        reader, fix = self._reader, self._fix
        rows = {
            name: value for name, value in self.fields().items() if name not in ("sources", "heard")
        }
        rows["void"] = ", ".join(f"{count} {name}" for name, count in reader.void.items()) or 0
        rows["last_fix"] = fix and f"{fix.latitude:.7f}, {fix.longitude:.7f}"
        for quantity, chosen in self._chosen.items():
            others = [
                source.address for source in reader.choices[quantity].heard if source != chosen
            ]
            rows[f"{quantity} from"] = chosen.address + (
                f" (also {', '.join(others)})" if others else ""
            )
        return rows

    def remarks(self) -> list[str]:
        reader = self._reader
        said = [choice.ambiguity for choice in reader.choices.values() if choice.ambiguity]
        if reader.void["heading"] and "heading" not in self._chosen:
            said.append("no heading is usable; a magnetic one needs the variation")
        if not (self._chosen or reader.void or reader.ignored):
            said.append(
                "no sentence is sound; check the baud rate, and whether they have checksums"
                if self._bytes
                else "nothing was heard"
            )
        return said
