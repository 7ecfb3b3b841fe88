"""Our parameters as ROS parameters: all can be read, and a controller's gains can be set."""

from collections.abc import Callable, Mapping, Sequence

from rcl_interfaces.msg import ParameterDescriptor, SetParametersResult
from rclpy.node import Node
from rclpy.parameter import Parameter

from usv_control.errors import InputError
from usv_control.graph.parameters import Parameters, bounds, declarations, with_settings

_ROS_OWN = ("use_sim_time", "start_type_description_service")
_NEEDED_BEFORE_ROS_STARTS = ("profile", "network", "namespace")
_NOT_GAINS = ("law", "rate", "corridor")


def with_overrides(node: Node, parameters: Parameters) -> Parameters:
    """`parameters` with what `--ros-args -p` or a ROS parameter file gave laid over them."""
    given = {name: node.get_parameter(name).value for name in node.get_parameters_by_prefix("")}
    settings = {name: value for name, value in given.items() if name not in _ROS_OWN}
    for name in settings:
        if name in _NEEDED_BEFORE_ROS_STARTS:
            raise InputError(f"ROS parameter: {name}: set it through `usv run` or the launch file")
        node.undeclare_parameter(name)
    return with_settings(
        parameters, settings | ({"sim_time": True} if given["use_sim_time"] else {})
    )


def expose(
    node: Node, parameters: Parameters, retuners: Mapping[str, Callable[[Parameters], None]]
) -> None:
    for name, value, field in declarations(parameters):
        group, _, key = name.rpartition(".")
        descriptor = ParameterDescriptor(
            description=field.description or "",
            additional_constraints=bounds(field),
            read_only=group not in retuners or key in _NOT_GAINS,
            dynamic_typing=True,
        )
        value = list(value) if isinstance(value, tuple) else value
        node.declare_parameter(name, value, descriptor, ignore_override=True)

    def retune(changes: Sequence[Parameter]) -> SetParametersResult:
        nonlocal parameters
        try:
            changed = with_settings(parameters, {c.name: c.value for c in changes})
            for callback in retuners.values():
                callback(changed)
        except InputError as error:
            return SetParametersResult(successful=False, reason=str(error))
        parameters = changed
        return SetParametersResult(successful=True)

    node.add_on_set_parameters_callback(retune)
