"""What a launcher tells the nodes that it starts.

It goes in the environment, so that no node's name turns up in another's command line.
Launch files import this under ROS's own Python, so it needs the standard library alone.
"""

import json
import os
from dataclasses import asdict, dataclass, field
from typing import Any

_VARIABLE = "USV_BRIEFING"


@dataclass(frozen=True)
class Briefing:
    profile: str = "topics"
    settings: dict[str, Any] = field(default_factory=dict)
    launcher: int = 0
    """The process to die with, if any."""
    folder: str = ""
    """Where the run's snapshot is."""

    def environment(self) -> dict[str, str]:
        return {_VARIABLE: json.dumps(asdict(self)), "PYTHONSAFEPATH": "1"}


def received_briefing() -> Briefing:
    return Briefing(**json.loads(os.environ.get(_VARIABLE, "{}")))
