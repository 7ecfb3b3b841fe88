"""A mission's route and fence as an SVG picture."""

import numpy as np

from usv_control.analysis.report.words import distance
from usv_control.guidance.missions.mission import Mission
from usv_control.guidance.missions.summary import fence_rings
from usv_control.signals import Points

_SIZE, _MARGIN = 800.0, 40.0


def mission_picture(mission: Mission) -> str:
    rings = fence_rings(mission)
    everything = np.vstack([mission.route, *(ring for ring, _ in rings)])
    extent = np.ptp(everything, axis=0)
    corner = np.array([everything[:, 0].min(), everything[:, 1].max()])
    scale = _SIZE / max(extent.max(), 1.0)
    width, height = np.maximum(extent * scale, (400, 0)) + 2 * _MARGIN

    def placed(points: Points) -> Points:
        return np.asarray((points - corner) * (scale, -scale) + _MARGIN)

    def line(points: Points, style: str) -> str:
        pairs = " ".join(f"{x:.1f},{y:.1f}" for x, y in placed(points).tolist())
        return f'<polyline points="{pairs}" stroke-linejoin="round" {style}/>'

    (start_x, start_y), (end_x, end_y) = placed(mission.route[[0, -1]])
    size = f"{distance(extent[0])} by {distance(extent[1])}"
    fence = 'stroke="#c8372d" stroke-dasharray="6 4" fill="#c8372d" fill-opacity="{}"'
    return "\n".join(
        (
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width:.0f} {height:.0f}">',
            '<rect width="100%" height="100%" fill="#f2f7fa"/>',
            *(line(ring, fence.format(0.15 if keep_out else 0)) for ring, keep_out in rings),
            line(mission.route, 'stroke="#1670c4" stroke-width="2" fill="none"'),
            f'<circle cx="{start_x:.1f}" cy="{start_y:.1f}" r="7" fill="#fff" stroke="#1670c4"/>',
            f'<circle cx="{end_x:.1f}" cy="{end_y:.1f}" r="4" fill="#1670c4"/>',
            f'<text x="{_MARGIN}" y="{height - 12:.0f}" font-family="sans-serif" font-size="13">'
            f"North is up; {size}. It starts at the ring.</text>",
            "</svg>\n",
        )
    )
