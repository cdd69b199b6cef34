"""Bar charts as one SVG file."""

from collections.abc import Iterator, Mapping
from html import escape

from .output import figure

LABEL_WIDTH = 190
BAR_WIDTH = 190
PANEL_WIDTH = LABEL_WIDTH + BAR_WIDTH + 70
ROW_HEIGHT = 22


def bar_charts(panels: Mapping[str, Mapping[str, float]], highlight: str) -> str:
    """Two panels to a row. Bars whose names start with `highlight` are coloured."""
    panel_height = ROW_HEIGHT * (max(map(len, panels.values())) + 2)
    width, height = 2 * PANEL_WIDTH, panel_height * ((len(panels) + 1) // 2) + 10
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" style="font: 12px sans-serif">',
        f"<title>{escape('; '.join(panels))}</title>",
        '<rect width="100%" height="100%" fill="#fff"/>',
    ]
    for index, (title, bars) in enumerate(panels.items()):
        lines.append(f'<g transform="translate({index % 2 * PANEL_WIDTH} {index // 2 * panel_height})">')
        lines.append(f'<text x="12" y="26" font-size="13" font-weight="bold">{escape(title)}</text>')
        lines += [*_bars(bars, highlight), "</g>"]
    return "\n".join([*lines, "</svg>\n"])


def _bars(bars: Mapping[str, float], highlight: str) -> Iterator[str]:
    longest = max(*bars.values(), 0.001)
    for row, (name, value) in enumerate(bars.items()):
        top, length = 38 + row * ROW_HEIGHT, max(1, round(BAR_WIDTH * value / longest))
        colour = "#1769aa" if name.startswith(highlight) else "#9aa5b1"
        yield f'<text x="{LABEL_WIDTH - 6}" y="{top + 12}" text-anchor="end">{escape(name)}</text>'
        yield f'<rect x="{LABEL_WIDTH}" y="{top}" width="{length}" height="16" fill="{colour}"/>'
        yield f'<text x="{LABEL_WIDTH + length + 5}" y="{top + 12}">{figure(value)}</text>'
