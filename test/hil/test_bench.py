import json
import os
import select
import shutil
import subprocess
import threading
import tty
from contextlib import ExitStack, closing
from xml.etree import ElementTree

import pytest
from benches import running_bench, usv_hil

from hil.bench.bench import BenchError
from hil.bench.cabling import check_cabling
from hil.bench.emulators.microcontroller import micropython
from hil.bench.layout import Layout, load_layout
from hil.bench.scenario import FAULTS, SHIPPED
from hil.bench.stack import Stack
from hil.bench.trial import Trial
from usv_control.devices.parameters import LinkSection
from usv_control.dockside.rig import Rig
from usv_control.vessel.description import load_vessel

OUTBOARDS = load_layout("torqeedo").vessel


def can_unshare():
    command = ["unshare", "--map-root-user", "--net", "ip", "link", "set", "lo", "up"]
    return shutil.which("unshare") and subprocess.run(command).returncode == 0


def passing(folder, *scenarios):
    done = usv_hil(folder, "test", *scenarios, "--jobs", 2, "--attempts", 4, "--junit", "all.xml")
    assert done.returncode == 0, done.stdout + done.stderr
    cases = ElementTree.parse(folder / "all.xml").findall(".//testcase")
    assert [(case.get("name"), [c.tag for c in case]) for case in cases] == [
        (name, ["system-out"]) for name in scenarios
    ]


def test_a_telling_few_of_the_scenarios_pass_and_leave_their_logs(tmp_path):
    apart = "apart" if can_unshare() else "roboteq-mission"
    passing(tmp_path, apart, "blocked-propeller", "kill-switch", "cable-cut")
    kept = {path.suffix for path in tmp_path.glob("usv-bench/*/cable-cut/*")}
    assert kept == {".mcap", ".log", ".csv", ".txt", ".yaml"}


@pytest.mark.micropython
def test_a_mission_is_sailed_through_the_firmware_under_micropython(tmp_path):
    assert micropython()
    passing(tmp_path, "firmware-mission")


def test_the_shipped_scenarios_load_and_play_every_fault_that_can_strike_under_way():
    trials = [Trial.load(path.stem) for path in SHIPPED.glob("*.yaml")]
    played = {step.fault for trial in trials for step in trial.scenario.steps}
    assert len(trials) >= 20
    assert set(FAULTS) - played == {"reversed", "turned"}


def test_a_failure_a_late_bench_and_a_broken_one_are_told_apart(tmp_path, write):
    """The stack here only says that it is disarmed, which is all that the bench knows of one."""

    def scenario(name, mode, restart, **more):
        devices = {"wind": {"kind": "nmea", "sentences": ["MWV"]}}
        stack = {"restart": restart}
        layout = {"version": 1, "vessel": "wamv-h", "devices": devices, "stack": stack}
        write(f"{name}-bench.yaml", layout | {"most_lateness": 1} | more)
        steps = [{"after": 0.2, "expect": {"mode": mode}}]
        bench = f"{name}-bench.yaml"
        return write(f"{name}.yaml", {"version": 1, "bench": bench, "arm": False, "steps": steps})

    says = 'echo "safety_monitor: disarmed: \x1b"; exec sleep 60'
    stalls = f"kill -STOP $PPID; sleep 0.2; kill -CONT $PPID; {says}"
    files = [
        scenario("late", "disarmed", ["sh", "-c", stalls], most_lateness=0.1),
        scenario("broken", "disarmed", ["./no-such-program"]),
        scenario("<fails>", "hold", ["sh", "-c", says]),
        scenario("dies", "disarmed", ["sh", "-c", says.partition(";")[0]]),
    ]
    unproven = usv_hil(tmp_path, "test", *files[:2], "--attempts", 1, "--json")
    verdicts = [each["result"] for each in json.loads(unproven.stdout)["scenarios"]]
    assert (unproven.returncode, verdicts) == (3, ["bench late", "bench broken"])
    assert usv_hil(tmp_path, "test", *files, "--junit", "out/all.xml").returncode == 1
    suite = ElementTree.parse(tmp_path / "out/all.xml").find("testsuite")
    assert [suite.get(count) for count in ("tests", "failures", "errors")] == ["4", "2", "2"]
    assert "the mode is disarmed, not hold" in suite.find("*[@name='<fails>']/failure").get(
        "message"
    )


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        ({"fault": "gremlins", "expect": {"mode": "hold"}}, "there is no fault 'gremlins'"),
        ({"fault": "cut"}, "none of its steps expects anything"),
        ({"expect": {"within": 3}}, "it expects nothing"),
        (
            {"fault": "blocked", "device": "weather", "expect": {"idle": "all"}},
            "no device 'weather'",
        ),
        ({"expect": {"idle": "middle"}}, "no thruster 'middle'"),
    ],
)
def test_a_scenario_that_cannot_be_played_or_cannot_fail_is_refused(tmp_path, write, step, cause):
    done = usv_hil(
        tmp_path, "test", write("s.yaml", {"version": 1, "bench": "line", "steps": [step]})
    )
    assert (done.returncode, cause in done.stderr, "s.yaml" in done.stderr) == (2, True, True)


class Cable:
    """Two pseudo-terminals joined back to back, as two adapters are by a null-modem cable."""

    def __init__(self):
        self._ends = [os.openpty() for _ in range(2)]
        self.names = [os.ttyname(theirs) for _, theirs in self._ends]
        for ours, theirs in self._ends:
            tty.setraw(theirs)
            os.set_blocking(ours, False)
        self._open = True
        self._thread = threading.Thread(target=self._carry)
        self._thread.start()

    def _carry(self):
        first, second = (ours for ours, _ in self._ends)
        while self._open:
            for end in select.select([first, second], [], [], 0.02)[0]:
                os.write(first + second - end, os.read(end, 4096))

    def close(self):
        self._open = False
        self._thread.join()
        for number in sum(self._ends, ()):
            os.close(number)


def drive(protocol, port, newtons, until):
    section = LinkSection(protocol=protocol, port=str(port), thrusters="left")
    with Rig(load_vessel(OUTBOARDS), {"left": section}) as rig:
        rig.get_ready()
        rig.drive("left", newtons, 20.0, until)
        return until()


def test_real_cables_are_checked_first_and_then_carry_the_devices(tmp_path):
    with ExitStack() as held:
        left, right = (held.enter_context(closing(Cable())) for _ in range(2))

        def layout(*far_ports):
            devices = {
                name: {
                    "kind": "roboteq",
                    "thrusters": name,
                    "port": cable.names[0],
                    "far_port": far,
                }
                for name, cable, far in zip(
                    ("left", "right"), (left, right), far_ports, strict=True
                )
            }
            return {"version": 1, "vessel": OUTBOARDS, "devices": devices}

        def check(data):
            loaded = Layout.model_validate(data)
            check_cabling(loaded, Stack(loaded.stack, tmp_path, {}, domain=0))

        with pytest.raises(BenchError, match=r"(?s)left: .* has the cable of right.*right: .*gone"):
            check(layout(right.names[1], str(tmp_path / "gone")))
        check(good := layout(left.names[1], right.names[1]))
        with running_bench(tmp_path, good) as bench:
            assert drive("roboteq", left.names[1], 127.5, lambda: bench.thrust["left"] > 127)


@pytest.mark.parametrize("protocol", ["roboteq", "torqeedo"])
def test_a_real_controller_moves_the_boat_by_what_it_reports(tmp_path, protocol):
    """Another bench plays the real one. Its Torqeedo reaches half of the rpm that is expected."""

    def layout(**keys):
        device = {"kind": protocol, "thrusters": "left", **keys}
        return {"version": 1, "vessel": OUTBOARDS, "devices": {"left": device}}

    (real := tmp_path / "real").mkdir()
    relayed = layout(real=str(real / "left"), full_rpm=2600)
    expected = 510 * (0.2 if protocol == "roboteq" else 0.1) ** 2
    with running_bench(real, layout()), running_bench(tmp_path, relayed) as bench:
        reached = lambda: bench.thrust["left"] == pytest.approx(expected, rel=0.01)  # noqa: E731
        assert drive(protocol, tmp_path / "left", 510 * 0.2**2, reached)


def test_real_motors_need_consent(tmp_path, write):
    device = {"kind": "roboteq", "thrusters": "left", "real": str(tmp_path / "port")}
    layout = write("b.yaml", {"version": 1, "vessel": "wamv-h", "devices": {"left": device}})
    assert "--real-motors" in usv_hil(tmp_path, "bench", layout).stderr
    consented = usv_hil(tmp_path, "bench", layout, "--real-motors")
    assert (consented.returncode, "does not exist" in consented.stderr) == (3, True)
