"""The law with one part switched off."""

from collections.abc import Callable

from usv_control.control.keeping.design import Design


def _zero(design: Design, *names: str) -> Design:
    learning = design.gains.learning._replace(**dict.fromkeys(names, 0.0))
    return design._replace(gains=design.gains._replace(learning=learning))


def _on_every_axis(design: Design, **values: float) -> Design:
    blind, with_air = (
        law.on_each_axis(lambda axis: axis._replace(**values))
        for law in (design.gains.law, design.gains.law_with_air)
    )
    return design._replace(gains=design.gains._replace(law=blind, law_with_air=with_air))


def _always_alert(design: Design) -> Design:
    alertness = design.gains.alertness._replace(least=1.0)
    return design._replace(gains=design.gains._replace(alertness=alertness))


ABLATIONS: dict[str, Callable[[Design], Design]] = {
    "no actor": lambda design: _zero(design, "actor_rate", "steady_rate", "critic_push"),
    "no critic": lambda design: _zero(
        _on_every_axis(design, least_scale=1.0), "critic_rate", "critic_push"
    ),
    "critic does not learn": lambda design: _zero(design, "critic_rate"),
    "no gain adaptation": lambda design: _zero(design, "thrust_rate"),
    "windage does not learn": lambda design: _zero(design, "windage_rate"),
    "lag does not learn": lambda design: _zero(design, "most_lag"),
    "observer always alert": _always_alert,
    "no backlash": lambda design: _on_every_axis(design, play_time=0.0),
    "no wave filter": lambda design: design._replace(wave_filter=False),
}
