"""The estimator, given the recorded sensors."""

import numpy as np

from usv_control.analysis.playback import Playback
from usv_control.analysis.replay.comparison import Comparison
from usv_control.analysis.series import Series
from usv_control.graph import topics
from usv_control.graph.estimator import EstimatorNode
from usv_control.graph.scheduler import Process
from usv_control.graph.setup import Setup
from usv_control.logs.reader import Log
from usv_control.signals import Pose
from usv_control.vessel.geodesy import Place

_TOLERANCES = (0.05, 0.05, 0.01)


def replay_estimator(log: Log, setup: Setup) -> Comparison:
    recorded, raw = Series(Pose._fields), Series(Pose._fields)
    if datum := next((fix for _, _, fix in log.messages(topics.DATUM)), None):
        setup.datum = Place(latitude=datum.latitude, longitude=datum.longitude)
    playback = Playback()
    EstimatorNode(Process(playback, "estimator"), setup)
    inputs = playback.inputs()
    Process(playback, "replay").subscribe(topics.ODOM, lambda o: raw.add(o.stamp, o.pose))
    for t, topic, signal in log.messages(*inputs, topics.ODOM):
        if topic is topics.ODOM:
            playback.run_until(max(t, playback.now))
            recorded.add(signal.stamp, signal.pose)
        else:
            playback.play(t, topic, signal)

    # The two clocks tick out of step, so the replay is read off at the recorded stamps.
    kept, replayed = Series(Pose._fields), Series(Pose._fields)
    if len(raw):
        both = (recorded.t >= raw.t[0]) & (recorded.t <= raw.t[-1])
        t, poses = recorded.t[both], recorded.rows[both]
        x, y, yaw = (
            np.interp(t, raw.t, axis) for axis in (raw["x"], raw["y"], np.unwrap(raw["yaw"]))
        )
        yaw -= np.round((yaw - poses[:, 2]) / (2 * np.pi)) * 2 * np.pi
        kept.extend(np.column_stack((t, poses)))
        replayed.extend(np.column_stack((t, x, y, yaw)))
    return Comparison("estimator", ("m", "m", "rad"), _TOLERANCES, kept, replayed, False)
