"""An answer's rows set side by side, shaded by their figures."""

import sys

import click

from ...workspace.answer import Answer
from .output import cell_text

COLD, HOT = (255, 255, 255), (60, 170, 160)


def show_heat_map(answer: Answer, heads: list[str], across: str, value: str, per_line: int, top: int) -> None:
    """A line is made of `per_line` rows: the `heads` of the first, then each one's `value` under its `across`."""
    from rich.color import Color, blend_rgb
    from rich.color_triplet import ColorTriplet
    from rich.console import Console
    from rich.style import Style
    from rich.table import Column, Table
    from rich.text import Text

    lines = [answer[start : start + per_line] for start in range(0, len(answer), per_line)]
    shown = lines[: top or None]
    names = [*heads, *(row[across] for row in shown[0])]
    columns = (
        Column(Text(cell_text(name, name)), justify="right" if n else "left", overflow="fold")
        for n, name in enumerate(names)
    )
    table, highest = Table(*columns, box=None, pad_edge=False), max(row[value] for row in answer) or 1

    def shaded(figure: float) -> Text:
        colour = blend_rgb(ColorTriplet(*COLD), ColorTriplet(*HOT), figure / highest)
        return Text(f" {figure:.3f} ", Style(color="black", bgcolor=Color.from_triplet(colour)))

    for rows in shown:
        table.add_row(*(Text(cell_text(head, rows[0][head])) for head in heads), *(shaded(row[value]) for row in rows))
    Console(width=None if sys.stdout.isatty() else 2**14).print(table)
    more = [f"{len(shown)} of {len(lines):,} rows; --top 0 shows all."] if len(shown) < len(lines) else []
    for note in (*more, *answer.notes):
        click.echo(note, err=True)
