"""Whether a new policy is worth sailing, judged against the PID in the same episodes."""

from itertools import islice

from usv_control.learning.episodes import Episode
from usv_control.learning.evaluation import Results, against, summary
from usv_control.learning.logbook import GOAL
from usv_control.learning.practice import Practice
from usv_control.learning.protocol import Protocol
from usv_control.vessel.description import Vessel

_FLAT_OUT, _MISSIONS = 150, 450
"""Missions are most of a boat's work, and their errors are a fraction of a storm's."""
_MOST_EXTRA_WEAR = 1.25


def sea_trials(vessel: Vessel) -> list[Episode]:
    """These are not test episodes, so a follower may be chosen by them."""
    protocol = Protocol(vessel)
    flat_out = islice(protocol.episodes("field", "wind", 1, "tuning"), _FLAT_OUT)
    practice = Practice(protocol, "tuning", 1)
    return [*flat_out, *(practice.mission(astray=0.1) for _ in range(_MISSIONS))]


def verdict(policy: Results, pid: Results) -> dict[str, object]:
    """The PID is the simpler law, so the policy has to be surely better and no less reliable."""
    ratios = summary(against, policy, pid)
    error, low, high = ratios["cross_track_ratio"]
    wear = ratios["thrust_variation_ratio"][0]
    arrived, rival_arrived = policy["outcome"] == GOAL, pid["outcome"] == GOAL
    lost = int(rival_arrived.sum() - arrived.sum())
    # Where the weather is at the boat's limit, either law may fail by luck: McNemar's 1 sigma.
    by_luck = int((arrived != rival_arrived).sum()) ** 0.5
    scores = f"its error is {error:.2f} of the PID's (95 %: {low:.2f} to {high:.2f})"
    if lost > by_luck:
        why = f"the policy reaches the goal in {lost} fewer of {len(pid)} episodes"
    elif not high < 1.0:
        why = f"the policy is not surely better: {scores}"
    elif not wear <= _MOST_EXTRA_WEAR:
        why = f"the policy varies its thrust {wear:.2f} times as much, though {scores}"
    else:
        return {
            "sail": "policy",
            "why": f"{scores}, and it varies its thrust {wear:.2f} times as much",
        }
    return {"sail": "pid", "why": why}
