"""Lines drawn in a terminal, with the eight dots of each Braille character."""

import numpy as np
from numpy.typing import NDArray
from rich.text import Text

from usv_control.signals import Points

_BLANK = 0x2800
_DOTS = np.array([[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]])
_MOST_SAMPLES = 500_000


class Sketch:
    """To scale, and as large as `columns` and `rows` allow for `points` to fit."""

    def __init__(self, points: Points, columns: int, rows: int) -> None:
        self.extent = np.ptp(points, axis=0)
        self._corner = np.array([points[:, 0].min(), points[:, 1].max()])
        dots = np.array([2 * columns - 1, 4 * rows - 1])
        self._scale = float((dots / np.maximum(self.extent, 1e-3)).min())
        width, height = np.round(self.extent * self._scale).astype(int)
        self._codes = np.full((height // 4 + 1, width // 2 + 1), _BLANK)
        self._styles = np.full(self._codes.shape, "", dtype=object)

    def line(self, points: Points, style: str) -> None:
        along = np.append(0.0, np.cumsum(np.hypot(*np.diff(points, axis=0).T)))
        at = np.linspace(0.0, along[-1], min(int(2 * along[-1] * self._scale) + 2, _MOST_SAMPLES))
        x, y = self._dots(np.column_stack([np.interp(at, along, axis) for axis in points.T])).T
        np.bitwise_or.at(self._codes, (y // 4, x // 2), _DOTS[y % 4, x % 2])
        self._styles[y // 4, x // 2] = style

    def label(self, point: Points, letter: str) -> None:
        x, y = self._dots(point)
        self._codes[y // 4, x // 2], self._styles[y // 4, x // 2] = ord(letter), "bold"

    def text(self) -> Text:
        text = Text(no_wrap=True)
        for codes, styles in zip(self._codes.tolist(), self._styles.tolist(), strict=True):
            for code, style in zip(codes, styles, strict=True):
                text.append(" " if code == _BLANK else chr(code), style)
            text.append("\n")
        return text

    def _dots(self, points: Points) -> NDArray[np.intp]:
        return np.asarray(np.round((points - self._corner) * (self._scale, -self._scale)), np.intp)
