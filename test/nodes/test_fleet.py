import queue
import sys

from usv_control.nodes import fleet

SLOW_MONITOR = """
import pathlib, signal, sys, time
diary, name = pathlib.Path(sys.argv[1]), sys.argv[2]
signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTERM])
print(name, flush=True)
signal.sigwait([signal.SIGTERM])
time.sleep(0.4 * (name == "safety_monitor"))
with diary.open("a") as lines:
    print(name, file=lines)
"""


def test_the_recorder_outlasts_a_monitor_that_is_slow_to_end(monkeypatch, tmp_path):
    diary, ready = tmp_path / "ends", queue.Queue()
    monkeypatch.setattr(fleet, "NODE_COMMAND", (sys.executable, "-c", SLOW_MONITOR, str(diary)))
    names = ["safety_monitor", "recorder", "display"]
    processes = fleet.Fleet(names, {}, ready.put)
    assert {ready.get(timeout=60) for _ in names} == set(names)
    processes.end()
    assert diary.read_text().split()[2:] == ["recorder"]
