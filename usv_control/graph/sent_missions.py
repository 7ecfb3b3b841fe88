"""The last mission that was sent to the running graph, kept for nodes that are restarted."""

from pathlib import Path

from usv_control.messages.missions import MISSION, SentMission


class SentMissions:
    """Processes share it through the run's folder; without one it is kept in memory."""

    def __init__(self, folder: Path | None = None) -> None:
        self._file = folder / "mission.sent" if folder else None
        self._last: SentMission | None = None

    def last(self) -> SentMission | None:
        if self._file and self._file.exists():
            return MISSION.decode(self._file.read_bytes(), 0.0, 0.0)
        return self._last

    def prepare(self, sent: SentMission) -> None:
        """The slow half of `keep`, which can be done beside the control loop."""
        if self._file:
            self._file.with_suffix(f".{sent.ticket}").write_bytes(MISSION.encode(sent, 0.0, ""))

    def keep(self, sent: SentMission) -> None:
        self._last = sent
        if self._file:
            self._file.with_suffix(f".{sent.ticket}").replace(self._file)
