import threading
import time

from usv_control.graph import topics
from usv_control.messages.standard import ODOMETRY
from usv_control.nodes import isolation
from usv_control.nodes.clocks import SteadyClock
from usv_control.nodes.digester import Digester
from usv_control.nodes.session import session
from usv_control.signals import AT_REST, Odometry, Pose


def test_the_watchdog_thread_can_end_a_wait_that_a_clock_step_has_made_endless():
    isolation.keep_to_this_computer()
    with isolation.private_domain() as domain:
        address = isolation.Address(domain, "usv")
        with session("sleeper", address) as (_, executor):
            for _ in range(20):
                executor.spin_once(timeout_sec=0.0)
            threading.Timer(0.1, executor.wake).start()
            began = time.monotonic()
            executor.spin_once(timeout_sec=120.0)
            assert time.monotonic() - began < 100.0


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
