from hil.launch_tests import launch_tests
from hil.scenario import SeaTrial

generate_test_description, TestSeaTrial, TestExit = launch_tests(SeaTrial("gazebo"))
