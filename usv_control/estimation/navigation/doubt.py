"""Whether to believe a reading that disagrees with the estimate."""

import math
from enum import Enum, auto
from typing import NamedTuple

OUTLIER_SIGMAS = 5.0
_STRAINED_SIGMAS = 3.0
_DOUBT_TIME = 2.0


class Verdict(Enum):
    USE = auto()
    USE_AND_LOOSEN = auto()
    """The estimate is drifting away from a sensor that is steady, so the prediction is at fault."""
    REJECT = auto()
    START_AFRESH = auto()
    """It is the first, or the sensor has disagreed for so long that it is believed after all."""


class Trust(NamedTuple):
    """In one sensor."""

    sd: float = math.inf
    """Of its last reading that was used; infinite before the first."""
    strained: bool = False
    rejected_since: float = math.inf

    def judge(self, stamp: float, sd: float, sigmas: float) -> tuple["Trust", Verdict]:
        if sigmas > OUTLIER_SIGMAS or self.sd == math.inf:
            since = min(self.rejected_since, stamp)
            if self.sd < math.inf and stamp - since < _DOUBT_TIME:
                return self._replace(rejected_since=since), Verdict.REJECT
            return Trust(sd), Verdict.START_AFRESH
        strained = sigmas > _STRAINED_SIGMAS
        return Trust(
            sd, strained
        ), Verdict.USE_AND_LOOSEN if strained and self.strained else Verdict.USE
