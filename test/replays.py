"""The VRX recordings, and how closely a model has to replay them."""

from pathlib import Path

import numpy as np

from usv_control.analysis.manoeuvres import read_recording
from usv_control.analysis.prediction import predict

VRX = Path(__file__).parent / "data" / "vrx"


def replays_within_tolerance(path, vessel):
    recording = read_recording(path, vessel)
    truth, error = recording.motion, predict(vessel, recording) - recording.motion
    travelled = np.hypot(*np.diff(truth[:, :2], axis=0).T).sum()
    if "azimuth" in path.name:
        limits = (0.06, 0.06, 0.03, 0.06 * travelled)
    else:
        limits = (0.03, 0.03, 0.01, max(0.03 * travelled, 0.3))
    found = (*np.sqrt(np.mean(error[:, 3:] ** 2, axis=0)), np.hypot(*error[-1, :2]))
    return all(np.less_equal(found, limits))
