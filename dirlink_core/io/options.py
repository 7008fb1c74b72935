"""What every reader is given, what it returns, and how it refuses."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import pandas as pd

from dirlink_core.network import counted

Column = str | int | None
CUT_OFF = (
    "it seems cut off in its last line; fetch it again or, if it is whole, "
    "end that line with a line break."
)


class ReadError(ValueError):
    """Input that cannot be read. The message names the cause and a remedy.

    Attributes:
        options: The keywords of ``read`` that the remedy uses, if any.

    Examples:
        >>> import dirlink_core as dl
        >>> try:
        ...     dl.read([("a", "b")])
        ... except dl.io.ReadError as error:
        ...     print(error.options)
        ('format',)
    """

    def __init__(self, message: str, *options: str) -> None:
        super().__init__(message)
        self.options = options


class Options(NamedTuple):
    """The options of ``read``, which describes them."""

    source: Column = None
    target: Column = None
    header: bool | None = None
    encoding: str | None = None
    mutual: bool = False
    format: str | None = None
    sheet: Column = None
    weight: Column = None
    time: Column = None
    nodes: Any = None
    reverse: bool = False
    dayfirst: bool | None = None

    @property
    def has_ends(self) -> bool:
        """Whether the user has chosen a column for either end."""
        return (self.source, self.target) != (None, None)

    @property
    def names(self) -> set[str]:
        """The columns that were asked for by name, as against by position."""
        return {
            column.strip().casefold()
            for column in (self.source, self.target, self.weight, self.time)
            if isinstance(column, str) and not column.isdecimal()
        }


@dataclass
class Links:
    """What every reader returns.

    Attributes:
        arcs: A row for each link, with the columns that ``columns.select`` names.
        nodes: The nodes that the input declares, by label, with their attributes.
        notes: What the summary should say.
        delimiter: The mark between cells, if the input was delimited text.
    """

    arcs: pd.DataFrame
    nodes: pd.DataFrame | None = None
    notes: list[str] = field(default_factory=list)
    delimiter: str = ""

    def note(self, count: Any, noun: str, what: str) -> None:
        """Have the summary count something, unless there is none of it."""
        if count:
            self.notes.append(f"{counted(count, noun)} {what}")


@contextmanager
def naming(what: Any, *usable: str) -> Iterator[None]:
    """Name the input in any refusal, and keep those of its options that are usable."""
    try:
        yield
    except ValueError as error:
        options = [x for x in getattr(error, "options", ()) if x in usable]
        raise ReadError(f"Cannot read {what}: {error}", *options) from None


def check_last_row(text: str, widths: list[int]) -> None:
    """Refuse a last row that has no line break, and fewer cells than those above."""
    # The first row may be a header, which can be short too.
    if not text.endswith("\n") and widths[-1] < min(widths[1:-1], default=0):
        raise ValueError(CUT_OFF)


def listed(names: Sequence) -> str:
    """The first few of some names, for a message."""
    return ", ".join(map(repr, names[:40]))


def choose(names: Sequence, wanted: Column, what: str, option: str) -> int:
    """The place of a column, sheet or network that is asked for by name or position.

    A lone one need not be asked for.
    """
    if wanted is None and len(names) == 1:
        return 0
    key = str(wanted).strip().casefold()
    found = [i for i, name in enumerate(names) if name == wanted]
    found = found or [i for i, name in enumerate(names) if str(name).casefold() == key]
    if len(found) == 1:
        return found[0]
    if key.isdecimal() and int(key) < len(names):
        return int(key)
    cause = f"it holds {counted(len(names), what)}"
    if wanted is not None:
        cause = f"it has {len(found) or 'no'} {what} {wanted!r}"
    raise ReadError(
        f"{cause}; give {option}= one of {listed(names)}, or a position from 0.", option
    )
