"""A bar chart of speed-ups, as SVG."""

from html import escape
from math import ceil, log10

LEFT, WIDTH, TOP, ROW = 340, 400, 44, 24


def chart(bars: list[tuple[str, float]]) -> str:
    """One bar for each (label, ratio), on a logarithmic axis that starts at 1."""
    decades = max(1, ceil(log10(max(ratio for _, ratio in bars))))
    bottom = TOP + ROW * len(bars)

    def x_of(ratio: float) -> float:
        return LEFT + WIDTH * log10(max(ratio, 1)) / decades

    shapes = ['<rect width="100%" height="100%" fill="#fff"/>',
              '<text x="12" y="24" font-size="15" font-weight="bold">'
              "How many times as fast as each peer (logarithmic scale)</text>"]
    for ratio in (10**decade for decade in range(decades + 1)):
        shapes += [f'<path d="M{x_of(ratio):.0f} {TOP - 4}V{bottom}" stroke="#ddd"/>',
                   f'<text x="{x_of(ratio):.0f}" y="{bottom + 16}" text-anchor="middle" '
                   f'fill="#666">{ratio}x</text>']
    for row, (label, ratio) in enumerate(bars):
        y = TOP + ROW * row
        shapes += [f'<text x="{LEFT - 8}" y="{y + 13}" text-anchor="end">{escape(label)}</text>',
                   f'<rect x="{LEFT}" y="{y}" width="{x_of(ratio) - LEFT:.0f}" height="17" '
                   'fill="#2b7bba"/>',
                   f'<text x="{x_of(ratio) + 5:.0f}" y="{y + 13}">{ratio:.3g}x</text>']
    return "\n".join([f'<svg xmlns="http://www.w3.org/2000/svg" width="{LEFT + WIDTH + 60}" '
                      f'height="{bottom + 28}" font-family="sans-serif" font-size="12">',
                      *shapes, "</svg>\n"])
