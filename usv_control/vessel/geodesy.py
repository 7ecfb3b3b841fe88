"""Latitude and longitude to the `map` frame: the plane that touches WGS84 at the datum."""

from typing import Annotated

import numpy as np
import pymap3d
from pydantic import Field

from usv_control.documents import NOT_BOOLEAN, Section
from usv_control.signals import Points

Latitude = Annotated[float, NOT_BOOLEAN, Field(ge=-90, le=90)]
Longitude = Annotated[float, NOT_BOOLEAN, Field(ge=-180, le=180)]


class Place(Section):
    latitude: Latitude = Field(description="Degrees north")
    longitude: Longitude = Field(description="Degrees east")


def to_map(datum: Place, degrees: Points) -> Points:
    """Rows of latitude and longitude as rows of metres east and north of `datum`."""
    east, north, up = pymap3d.geodetic2enu(
        degrees[:, 0], degrees[:, 1], 0.0, datum.latitude, datum.longitude, 0.0
    )
    # Seen from above, the far side of the Earth is close by. The chord keeps it far away.
    far = np.abs(up) > np.hypot(east, north) + 1.0
    return np.column_stack((east, np.where(far, up, north)))


def to_degrees(datum: Place, points: Points) -> Points:
    latitude, longitude, _ = pymap3d.enu2geodetic(
        points[:, 0], points[:, 1], np.zeros(len(points)), datum.latitude, datum.longitude, 0.0
    )
    return np.column_stack((latitude, longitude))
