"""A terminal, or a pipe, on which users' text stays text."""

import re
from collections.abc import Iterable, Sequence
from typing import Literal

from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

Mark = Literal["good", "bad", "note"]
Cell = str | Text

_STYLES: dict[Mark, str] = {"good": "green", "bad": "red", "note": "yellow"}
_GLYPHS = {"good": "✓", "bad": "✗", "note": "•", "full": "█", "empty": "░"}
_ASCII = {"good": "+", "bad": "x", "note": "*", "full": "#", "empty": "."}
_ASCII_QUOTES = str.maketrans("\u201c\u201d\u2018\u2019", "\"\"''")
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")  # line breaks and bidi overrides too
_BAR_WIDTH = 24
_BESIDE_A_BAR = 52  # a short node name, the lane's, and the figures


def printable(text: str) -> str:
    """With control characters spelled out, so that a name cannot move the cursor or forge a line."""
    return _CONTROLS.sub(lambda control: ascii(control[0])[1:-1], text)


class Screen:
    def __init__(self) -> None:
        self._console = Console(markup=False, emoji=False, highlight=False)
        self._ascii = self._console.options.ascii_only
        self._glyphs = _ASCII if self._ascii else _GLYPHS
        self._width = self._console.width if self._console.is_terminal else 1000  # a pipe has no edge

    def text(self, words: str, style: str = "") -> Text:
        return self._encodable(words.translate(_ASCII_QUOTES) if self._ascii else words, style)

    def _encodable(self, words: str, style: str) -> Text:
        encoding = self._console.encoding
        return Text(printable(words).encode(encoding, "backslashreplace").decode(encoding), style)

    def mark(self, mark: Mark) -> Text:
        return Text(self._glyphs[mark], _STYLES[mark])

    def bar(self, amount: int, size: int, scale: int, style: str) -> Text:
        """`amount` out of `size`, where `scale` takes the full width."""
        width = max(6, min(_BAR_WIDTH, self._width - _BESIDE_A_BAR))
        cells = round(width * size / max(scale, 1))
        full = min(cells, max(amount > 0, round(width * amount / max(scale, 1))))
        empty = (self._glyphs["empty"] * (cells - full), "dim")
        return Text.assemble((self._glyphs["full"] * full, style), empty)

    def gap(self) -> None:
        self._console.print()

    def heading(self, words: str) -> None:
        self.gap()
        self.line(words, style="bold")

    def line(self, words: str, mark: Mark | None = None, style: str = "", indent: int = 0) -> None:
        """Wrapped on a terminal; whole in a pipe, where it may be searched for."""
        lead = Text.assemble(" " * indent, *((self.mark(mark), " ") if mark else ()))
        text = self.text(words, style)
        width = max(20, self._console.width - len(lead))
        for part in text.wrap(self._console, width) if self._console.is_terminal else [text]:
            part.rstrip()
            self._console.print(lead, part, sep="", soft_wrap=True)
            lead = Text(" " * len(lead))

    def more(self, count: int) -> None:
        if count > 0:
            self.line(f"and {count:,} more", style="dim", indent=2)

    def verbatim(self, lines: str, style: str = "") -> None:
        """Never wrapped or reworded, so that it can be copied."""
        for line in lines.removesuffix("\n").split("\n"):
            self._console.print(self._encodable(line, style), soft_wrap=True)

    def table(self, rows: Iterable[Sequence[Cell]]) -> None:
        grid = Table.grid(padding=(0, 2))
        for row in rows:
            for _ in range(len(row) - len(grid.columns)):
                grid.add_column(overflow="fold")
            grid.add_row(*(self.text(cell) if isinstance(cell, str) else cell for cell in row))
        options = self._console.options.update(
            width=self._console.width if self._console.is_terminal else 1000
        )
        for segments in self._console.render_lines(Padding(grid, (0, 2), expand=False), options, pad=False):
            line = Text.assemble(*((segment.text, segment.style or "") for segment in segments))
            line.rstrip()
            self._console.print(line, soft_wrap=True)
