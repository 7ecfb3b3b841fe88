import subprocess
import sys

# No test can bring about the race in Fast DDS, so a call that keeps the GIL stands for it.
STUCK = """
import ctypes
from usv_control.nodes import isolation, session

session._LONGEST_FAREWELL = 0.2
isolation.keep_to_this_computer()
with isolation.private_domain() as domain:
    with session.session("stuck", isolation.Address(domain, "usv")) as (node, _):
        node.destroy_node = ctypes.PyDLL(None).pause
"""


def test_a_process_whose_middleware_never_lets_go_ends_and_says_where():
    ended = subprocess.run(
        [sys.executable, "-c", STUCK], capture_output=True, text=True, timeout=60
    )
    assert ended.returncode == 1
    assert "Timeout" in ended.stderr
    assert "session.py" in ended.stderr
