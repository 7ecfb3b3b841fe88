"""The files of a run as they were checked at its start.

Nodes start from this, so one that is restarted gets the same vessel, mission and fence as the
rest, whatever has since been edited. The folder is the launcher's own, and private to its user.
"""

import pickle
import shutil
from pathlib import Path

from usv_control.graph.parameters import load_parameters, with_settings
from usv_control.graph.sent_missions import SentMissions
from usv_control.graph.setup import Setup
from usv_control.nodes.briefing import Briefing

_SETUP = "setup.pickle"


def take_snapshot(briefing: Briefing) -> Setup:
    """Builds every node once, so that a bad file is refused before any of them runs."""
    from usv_control.graph.simulation import Simulation

    folder, setup = (
        Path(briefing.folder),
        Setup(load_parameters(briefing.profile, briefing.settings)),
    )
    Simulation(setup)
    setup.record()
    setup.sent = SentMissions(folder)
    follower = setup.parameters.follower
    files = {"follower.law": follower.law, "follower.gains": follower.gains}
    copies = {
        name: shutil.copy(file, folder / f"{name}{Path(file).suffix}")
        for name, file in files.items()
        if Path(file).suffix and Path(file).is_file()
    }
    setup.parameters = with_settings(setup.parameters, {k: str(v) for k, v in copies.items()})
    (folder / _SETUP).write_bytes(pickle.dumps(setup))
    return setup


def setup_for(node: str, briefing: Briefing) -> Setup:
    if not briefing.folder:  # Started by hand.
        by_hand = Setup(load_parameters(briefing.profile, briefing.settings))
        by_hand.record()
        return by_hand
    folder = Path(briefing.folder)
    setup: Setup = pickle.loads((folder / _SETUP).read_bytes())
    if (mark := folder / f"{node}.started").exists():
        return setup.again()
    mark.touch()
    return setup
