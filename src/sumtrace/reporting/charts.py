"""The kinds of panel that every figure is made of. Each draws on the axes it is given.

A figure is a row of small panels, one to a system, so that it needs few colours and folds to fit
a phone.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from sumtrace.reporting.escaping import one_line
from sumtrace.reporting.tables import POINTS, Number

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# The blue and orange are Okabe and Ito's, which colour-blind readers can tell apart. The page's
# style sheet has a variable of each name, with a second value for dark mode.
COLOURS = {
    "main": "#0072b2",
    "second": "#d55e00",
    "ink": "#1b2330",
    "muted": "#5b6675",
    "rule": "#dde2e8",
    "band": "#e6eaef",
}
Tone = Literal["main", "second", "muted"]

_LABEL_CHARACTERS = 34
_WIDTH, _ROW_INCHES = 3.7, 0.4


@dataclass(frozen=True)
class Curve:
    """Heights over equal bins from the start of a text to its end. Only `main` is drawn solid."""

    values: Sequence[float]
    tone: Tone = "main"
    band: tuple[Sequence[float], Sequence[float]] | None = None

    @property
    def highest(self) -> float:
        return max(self.band[1] if self.band else self.values)


@dataclass(frozen=True)
class Curves:
    """Densities with bands, or else histograms of shares."""

    title: str
    curves: Sequence[Curve]
    shares: bool = False

    width, height, left = _WIDTH, 1.9, 0.42  # inches: of the panel, and for the labels at its side

    @property
    def span(self) -> tuple[float, float]:
        return 0, max(curve.highest for curve in self.curves)

    def draw(self, axes: "Axes", span: tuple[float, float]) -> None:
        for curve in self.curves:
            colour, bins = COLOURS[curve.tone], len(curve.values)
            line = "-" if curve.tone == "main" else (0, (3, 1.6))
            if self.shares:
                x = [edge / bins for edge in range(bins + 1)]
                y, step = [*curve.values, curve.values[-1]], "steps-post"
                if curve.tone == "main":
                    axes.fill_between(x, y, step="post", color=colour, alpha=0.2, linewidth=0)
            else:
                x = [(centre + 0.5) / bins for centre in range(bins)]
                y, step = list(curve.values), "default"
            if curve.band:
                axes.fill_between(x, *curve.band, color=colour, alpha=0.2, linewidth=0)
            axes.plot(x, y, color=colour, linestyle=line, drawstyle=step)
        axes.set_xlim(0, 1)
        axes.set_xticks([0, 0.5, 1], ["start", "middle", "end"])
        axes.get_xticklabels()[0].set_horizontalalignment("left")
        axes.get_xticklabels()[-1].set_horizontalalignment("right")
        _upright_scale(axes, span[1], "{x:.0%}" if self.shares else "{x:g}×")


@dataclass(frozen=True)
class Slots:
    """A share for each slot, against an even one."""

    title: str
    shares: Sequence[Number]

    width, height, left = _WIDTH, Curves.height, Curves.left

    @property
    def span(self) -> tuple[float, float]:
        return 0, max(max(_reach(share)) for share in self.shares)

    def draw(self, axes: "Axes", span: tuple[float, float]) -> None:
        count, colour = len(self.shares), COLOURS["main"]
        axes.axhline(1 / count, color=COLOURS["muted"], linestyle=(0, (3, 1.6)), linewidth=1)
        lows, highs = zip(*map(_reach, self.shares), strict=True)
        axes.vlines(range(count), lows, highs, color=colour)
        values = [share.value or 0 for share in self.shares]
        axes.plot(values, color=colour, marker="o", markersize=4, linewidth=1, clip_on=False)
        names = {slot: str(slot + 1) for slot in range(0, count - 1 - count // 10, count // 8 + 1)}
        names |= {0: "first", count - 1: "last"}
        axes.set_xticks(list(names), list(names.values()))
        axes.set_xlim(-0.5, count - 0.5)
        _upright_scale(axes, span[1], "{x:.0%}")


@dataclass(frozen=True)
class Intervals:
    """A row for each estimate: a dot about zero if there is a `margin`, and else a bar."""

    title: str
    rows: Sequence[tuple[str, Number]]
    margin: float | None = None
    muted: str | None = None  # the label of the row that the others are compared with

    width, left = _WIDTH, 0.2

    @property
    def height(self) -> float:
        return 0.35 + _ROW_INCHES * len(self.rows)

    @property
    def span(self) -> tuple[float, float]:
        ends = [end for _, number in self.rows for end in _reach(number)]
        room = 2 * (self.margin or 0)
        return min(-room, *ends), max(room, *ends)

    def draw(self, axes: "Axes", span: tuple[float, float]) -> None:
        from matplotlib.ticker import MaxNLocator

        pad = 0.04 * (span[1] - span[0]) or 1
        axes.set_xlim(span[0] - (pad if self.margin else 0), span[1] + pad)
        axes.set_ylim(len(self.rows) - 0.65, -0.6)
        for row, (label, number) in enumerate(self.rows):
            colour = COLOURS["muted" if label == self.muted else "main"]
            value = number.value or 0
            if self.margin:
                axes.fill_between(
                    [-self.margin, self.margin], row - 0.16, row + 0.16, color=COLOURS["band"]
                )
                axes.plot([0, 0], [row - 0.16, row + 0.16], color=COLOURS["muted"], linewidth=0.8)
                axes.axhline(row, color=COLOURS["rule"], linewidth=0.5, zorder=0)
                axes.plot([value], [row], color=colour, marker="o", markersize=4.5)
            else:
                axes.barh(row, value, height=0.28, color=colour, alpha=0.45, linewidth=0)
            axes.plot(_reach(number), [row, row], color=colour, solid_capstyle="butt")
            above, across = row - 0.24, axes.get_yaxis_transform()
            axes.text(0, above, shortened(label), transform=across)
            axes.text(
                1,
                above,
                number.text,
                transform=across,
                color=COLOURS["muted"],
                ha="right",
                url=number.link or None,
            )
        axes.set_yticks([])
        axes.xaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
        form = self.rows[0][1].form
        unit = "%" if form.endswith("%") else ""
        scale = 100 if unit or form == POINTS else 1
        axes.xaxis.set_major_formatter(lambda x, _: f"{scale * x:zg}{unit}")


@dataclass(frozen=True)
class LossBars:
    """A bar for the share that is lost in each third of the source. A third may have no figure."""

    title: str
    shares: Sequence[Number]

    width, height, left = 2.5, 1.4, 0.2

    @property
    def span(self) -> tuple[float, float]:
        return 0, max(max(_reach(share)) for share in self.shares)

    def draw(self, axes: "Axes", span: tuple[float, float]) -> None:
        top, colour = max(span[1], 0.1), COLOURS["second"]
        for third, share in enumerate(self.shares):
            low, high = _reach(share)
            if share:
                axes.bar(third, share.value or 0, width=0.62, color=colour, alpha=0.55, linewidth=0)
                axes.plot([third, third], [low, high], color=colour, solid_capstyle="butt")
            words = share.text or "no points"
            axes.text(third, high + 0.05 * top, words, ha="center", url=share.link or None)
        axes.set_xticks(range(3), ["start", "middle", "end"])
        axes.set_xlim(-0.5, 2.5)
        axes.set_ylim(0, 1.2 * top)
        axes.set_yticks([])


Panel = Curves | Slots | Intervals | LossBars


def shortened(label: str) -> str:
    """Models' names differ most at their ends, so a long one loses its middle."""
    label = one_line(label)
    if len(label) <= _LABEL_CHARACTERS:
        return label
    return f"{label[:10]}…{label[11 - _LABEL_CHARACTERS :]}"


def _reach(number: Number) -> tuple[float, float]:
    low, high = number.ends or (None, None)
    return (number.value or 0,) * 2 if low is None or high is None else (low, high)


def _upright_scale(axes: "Axes", top: float, form: str) -> None:
    from matplotlib.ticker import MaxNLocator

    axes.set_ylim(0, 1.06 * top or 1)
    axes.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_formatter(form)
    axes.grid(axis="y")
