"""The options of commands that record a person's decision."""

import click

from .options import together

reviewer_option = click.option("--reviewer", metavar="NAME", help="Default: $COMPETRACE_REVIEWER, or your login.")
signed = together(
    click.option("--reason", metavar="TEXT", default="", help="Why. Every decision needs one. Name no student."),
    reviewer_option,
    click.option("--settle", is_flag=True, help="End a disagreement: earlier decisions no longer stand."),
    click.option("--withdraw", is_flag=True, help="Take back your decision or, with --settle, everyone's."),
)
signed_addition = together(click.option("--reason", metavar="TEXT", required=True, help="Why."), reviewer_option)


def only_one(**verdicts: object) -> str | None:
    """The name of the one that is given."""
    given = [name for name, value in verdicts.items() if value]
    if len(given) > 1:
        raise click.UsageError(f"Give only one of: {', '.join(given)}.")
    return next(iter(given), None)


def tell(lines: list[str]) -> None:
    for line in lines:
        click.echo(line)
