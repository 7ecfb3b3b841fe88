"""The law with one part switched off."""

from collections.abc import Callable

from usv_control.control.keeping.design import Design


def _learning(design: Design, **rates: float) -> Design:
    learning = design.gains.learning._replace(**rates)
    return design._replace(gains=design.gains._replace(learning=learning))


def _no_critic(design: Design) -> Design:
    """The gains stay at full scale."""
    surge, sway, yaw = (axis._replace(least_scale=1.0) for axis in design.axes)
    return _learning(design, critic_rate=0.0, critic_push=0.0)._replace(axes=(surge, sway, yaw))


ABLATIONS: dict[str, Callable[[Design], Design]] = {
    "no actor": lambda design: _learning(design, actor_rate=0.0, steady_rate=0.0, critic_push=0.0),
    "no critic": _no_critic,
    "critic does not learn": lambda design: _learning(design, critic_rate=0.0),
    "no gain adaptation": lambda design: _learning(design, thrust_rate=0.0),
    "windage does not learn": lambda design: _learning(design, windage_rate=0.0),
    "no wave filter": lambda design: design._replace(wave_filter=False),
}
