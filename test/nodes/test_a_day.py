"""A mission sent, watched and recorded, with real processes."""

import json
import os
import pty
import signal

from bags import decoded

from hil.live import USV
from usv_control.analysis.replay.replay import replay_log
from usv_control.graph import topics
from usv_control.logs.reader import Log


def watched(graph, until):
    """What `usv status --watch` draws on a terminal."""
    ours, theirs = pty.openpty()
    os.set_blocking(ours, False)
    graph.environment["TERM"] = "xterm"
    with os.fdopen(theirs, "w") as terminal, os.fdopen(ours, "rb", buffering=0) as screen:
        watcher, drawn = graph.spawn([*USV, "status", "--watch"], stdout=terminal), bytearray()
        graph.wait_for(lambda: drawn.extend(screen.read() or b"") or until(drawn), "the view")
        watcher.send_signal(signal.SIGINT)
        graph.wait_for(lambda: (screen.read(), watcher.poll())[1] is not None, "its end")
    assert watcher.returncode == 0
    return drawn.decode(errors="replace")


def test_a_sent_mission_is_sailed_shown_and_logged_though_the_recorder_is_killed(graph, usv, write):
    graph.listen("markers", "visualization_msgs/MarkerArray")
    graph.start("sim", "--json")
    graph.wait_for(lambda: graph.status and not graph.status["arm_refusals"], "the checks")
    graph.wait_for(lambda: graph.heard["markers"] and graph.logs.exists(), "the onlookers")
    far = usv("mission", "start", write("far.csv", "lat,lon\n60,5\n"), env=graph.environment)
    assert (far.returncode, "m away" in far.stderr) == (2, True)
    near = usv("mission", "start", write("near.csv", "x,y\n0,0\n900,0\n"), env=graph.environment)
    assert "it starts on `usv arm`" in near.stdout
    graph.get_going()
    view = watched(graph, lambda drawn: drawn.count(b"checks passed") > 2)
    for words in "step 1 of 1", "progress", "from the path", "wind", "left", "█":
        assert words in view
    assert "step 1 of 1" in usv("status", env=graph.environment).stdout

    (path,) = graph.logs.iterdir()
    graph.wait_for(lambda: Log(path).signals(topics.TICKS["path_follower"]), "ticks on the disk")
    os.kill(graph.pid_of("recorder"), signal.SIGKILL)
    graph.wait_for(lambda: "recording" in graph.faults, "the warning")
    graph.wait_for(lambda: "recording" not in graph.faults, "the recorder's return")
    assert graph.mode == "follow"
    graph.finish()
    assert json.loads(graph.output)["log"] == str(path)

    first, second = decoded(path), decoded(path.with_suffix(".2.mcap"))
    sent = {tuple(state.effort) for state in graph.heard["thrusters/state"] if any(state.effort)}
    assert sent & {tuple(state.effort) for _, state in first["/usv/thrusters/state"]}
    assert second["/usv/mode"][-1][1].data == "disarmed"
    (run,) = json.loads(usv("report", path, "--json").stdout)["runs"]
    assert any("this page includes" in finding for finding in run["findings"])
    assert run["speed_mean_mps"] > 0
    path.with_suffix(".2.mcap").unlink()
    steered = replay_log(Log(path), {}).comparisons[0]
    assert steered.differences[0].largest < 1e-6
