"""Whether a new policy is worth sailing, judged against the PID in the same episodes."""

from usv_control.learning.evaluation import Results, against, summary
from usv_control.learning.voyage import GOAL

_MOST_EXTRA_WEAR = 1.25


def verdict(policy: Results, pid: Results) -> dict[str, object]:
    """The PID is the simpler law, so the policy has to be surely better and no less reliable."""
    ratios = summary(against, policy, pid)
    error, low, high = ratios["cross_track_ratio"]
    wear = ratios["thrust_variation_ratio"][0]
    lost = int((pid["outcome"] == GOAL).sum() - (policy["outcome"] == GOAL).sum())
    scores = f"its error is {error:.2f} of the PID's (95 %: {low:.2f} to {high:.2f})"
    if lost > 0:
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
