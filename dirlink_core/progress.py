"""One progress bar for long work, on a terminal or in a notebook.

The bar appears only once the work has proved slow, and is wiped when it ends. There
is never more than one: work inside other work, or on a worker, shows none.
"""

import sys
from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import contextmanager
from multiprocessing import current_process
from threading import Event, Lock, Thread
from typing import Any, TypeVar

from .compute import is_worker

T = TypeVar("T")

DELAY = 2.0  # seconds of work before a bar appears
REDRAW = 0.25  # seconds between drawings

_in_use = Lock()


def progress(
    items: Iterable[T], total: int | None = None, unit: str = "step"
) -> Iterator[T]:
    """Yield the items, and show how many are done if that takes long.

    Loop over the result directly: the bar stays for as long as anything holds it.

    Args:
        items: What to loop over.
        total: How many there are; by default their length, if they have one.
        unit: What one of them is called.

    Examples:
        >>> [2 * k for k in progress(range(3), unit="split")]
        [0, 2, 4]
    """
    if total is None and isinstance(items, Sized):
        total = len(items)
    with progress_bar(total, unit) as advance:
        for item in items:
            yield item
            advance(1)


@contextmanager
def progress_bar(total: int | None, unit: str) -> Iterator[Callable[[int], None]]:
    """Show a bar if this block takes long.

    Args:
        total: The units of work in the block, if known.
        unit: What one of them is called.

    Yields:
        A function that any thread may call with a number of units that it has done.

    Examples:
        >>> with progress_bar(100, "sweep") as advance:
        ...     advance(100)
    """
    screen = _screen()
    if screen is None or not _in_use.acquire(blocking=False):
        yield lambda units: None
        return

    # A thread of its own draws the bar, so that its clock runs during a slow step.
    done: list[int] = []
    finished = Event()
    painter = Thread(target=_paint, args=(screen, total, unit, done, finished))
    painter.daemon = True
    try:
        painter.start()
        yield done.append
    finally:
        finished.set()
        _in_use.release()
        painter.join(DELAY)


def _paint(
    screen: Any, total: int | None, unit: str, done: list[int], finished: Event
) -> None:
    from tqdm import tqdm

    with tqdm(
        total=total,
        unit=unit,
        file=screen,
        delay=DELAY,
        leave=False,
        miniters=0,
        smoothing=0,
    ) as bar:
        while not finished.wait(REDRAW):
            bar.update(sum(done) - bar.n)


def _screen() -> Any:
    """A file to draw on, or None if nobody is watching."""
    if is_worker() or current_process().name != "MainProcess":
        return None
    if sys.stderr is not None and not sys.stderr.closed and sys.stderr.isatty():
        return sys.stderr
    return _CellOutput() if _in_live_notebook() else None


def _in_live_notebook() -> bool:
    """Whether a person ran this cell. nbconvert and nbval say that nobody can type."""
    if "IPython" not in sys.modules:
        return False
    shell = sys.modules["IPython"].get_ipython()
    request = getattr(shell, "parent_header", {})
    return request.get("content", {}).get("allow_stdin", False)


class _CellOutput:
    """A file that shows its latest line under a notebook's cell, with no widget."""

    encoding = "utf-8"

    def __init__(self) -> None:
        self.handle: Any = None

    def write(self, text: str) -> None:
        from IPython.display import display

        # nbval compares what an output first holds and what is saved, and ignores
        # the updates between. So the output begins and ends empty.
        if self.handle is None:
            self.handle = display({}, raw=True, display_id=True)
        line = text.strip()
        self.handle.update({"text/plain": line} if line else {}, raw=True)
