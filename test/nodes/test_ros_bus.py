import signal
import threading
import time
from types import SimpleNamespace

from usv_control.graph import topics
from usv_control.graph.bus import Topic
from usv_control.messages.standard import NUMBER, ODOMETRY
from usv_control.nodes import isolation
from usv_control.nodes.clocks import SteadyClock
from usv_control.nodes.digester import Digester
from usv_control.nodes.ros_bus import RosBus
from usv_control.nodes.session import session
from usv_control.signals import AT_REST, Odometry, Pose


def test_timers_run_on_when_a_clock_step_stretches_the_executor_s_waits(monkeypatch):
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    isolation.keep_to_this_computer()
    with (
        isolation.private_domain() as domain,
        session("sleeper", isolation.Address(domain, "usv")) as (node, executor),
    ):
        timed_out = []

        def spin_once(timeout_sec):
            began = time.monotonic()
            executor.spin_once(timeout_sec=20.0 if timeout_sec else 0.0)
            timed_out.append(time.monotonic() - began >= 20.0)

        bus = RosBus(node, SimpleNamespace(spin_once=spin_once), SteadyClock(), "", print)
        bus.every(0.02, lambda: bus.end() if len(timed_out) > 20 or any(timed_out) else None)
        bus.run()
    assert not any(timed_out)


def test_a_step_of_the_wall_clock_ages_old_messages_and_leaves_new_ones_fresh(monkeypatch):
    clock, wall = SteadyClock(), time.time

    def sent():
        return ODOMETRY.encode(Odometry(clock.now(), Pose(0, 0, 0), AT_REST), clock.epoch(), "")

    def age(data):
        return clock.now() - topics.ODOM.codec.decode(data, clock.now(), clock.epoch()).stamp

    before = sent()
    monkeypatch.setattr(time, "time", lambda: wall() + 3600.0)
    assert abs(age(sent())) < 60.0 < 3540.0 < age(before)


def test_slow_work_blocks_no_caller_and_a_flood_of_it_does_not_pile_up():
    started, release, woken = threading.Event(), threading.Event(), threading.Semaphore(0)
    digester, results = Digester(woken.release), []
    digester.submit("path", lambda: (started.set(), release.wait())[1] and "slow", results.append)
    assert started.wait(30)
    for k in range(1000):
        digester.submit("goal" if k == 500 else "path", lambda k=k: k, results.append)
    digester.deliver()
    assert results == []
    release.set()
    assert all(woken.acquire(timeout=30) for _ in range(3))
    digester.deliver()
    assert results == ["slow", 500, 999]


def test_a_polled_stream_gives_its_last_message_and_no_executor_takes_it_first(monkeypatch):
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    isolation.keep_to_this_computer()
    with (
        isolation.private_domain() as domain,
        session("poller", isolation.Address(domain, "usv")) as (node, executor),
    ):
        bus, heard = RosBus(node, executor, SteadyClock(), "", print), []
        topic = Topic("numbers", NUMBER)
        newest, publish = bus.newest(topic, -1.0), bus.publisher(topic)
        bus.subscribe(topic, heard.append)
        assert newest() == -1.0
        patience = time.monotonic() + 30
        while 2.0 not in heard and time.monotonic() < patience:
            publish(1.0)
            publish(2.0)
            executor.spin_once(timeout_sec=0.05)
        for _ in range(10):
            executor.spin_once(timeout_sec=0.02)
        assert newest() == newest() == 2.0
