"""Recorded runs for tests, sailed on the in-process scheduler."""

from trials import follow, hold_joystick, points, polyline, square

from hil.trial import Trial
from usv_control.graph import topics
from usv_control.guidance.fence import Zone
from usv_control.guidance.missions.mission import Hold, Mission
from usv_control.signals import Battery

ROUND_THE_ISLAND = Mission(
    (
        follow((0, 0), (35, 0), (55, 14), (55, 34), (30, 40), (8, 32)),
        Hold(points((8, 32)), 2.6, 20.0),
    ),
    points((0, 0)),
    zones=(Zone(square(40) * (1.2, 0.85) + (28, 20)), Zone(points((30, 19)), 7.0, keep_out=True)),
)


class RecordedTrial(Trial):
    """Every node is started again once the setup has a log."""

    def __init__(self, settings=None, **given):
        super().__init__(settings, **given)
        self.setup.record()
        for name in [*self.processes, "recorder"]:
            self.simulation.nodes.pop(name, None)
            if name in self.processes:
                self.processes[name].kill()
            self.simulation.start(name)
        self.boat = self.simulation.nodes["simulator"].plant.boat
        self.path = self.setup.recording.path

    def sail(self, seconds):
        self.run(0.5)
        assert self.request("arm").success
        self.run(seconds)
        return self

    def close(self):
        self.simulation.close_log()
        return self.path


def rough_day(settings=None):
    """The follower dies, odometry drops out, a person steers, and the battery runs low."""
    trial = RecordedTrial({"simulator.wind": 9} | (settings or {}), mission=ROUND_THE_ISLAND)
    trial.stream(topics.BATTERY, lambda now: Battery(0.33 - now / 1000, 25 - now / 100), 1.0)
    trial.sail(12)
    trial.processes["path_follower"].kill()
    trial.run(2)
    trial.request("resume")
    trial.restart("path_follower")
    trial.run(5)
    trial.request("resume")
    trial.run(18)
    trial.silence(topics.ODOM)
    trial.run(2)
    trial.mend(topics.ODOM)
    trial.run(6)
    hand = hold_joystick(trial, surge=0.2)
    trial.run(2)
    hand.kill()
    trial.send(topics.PATH, polyline((0, 0), (500, 0)))
    trial.run(3)
    trial.request("resume")
    trial.run(75)
    return trial.close()
