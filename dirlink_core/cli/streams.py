"""Stdout carries the table and nothing else. Notes and errors go to stderr."""

import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

STDERR = 2


@contextmanager
def notes_on_stderr() -> Iterator[None]:
    """Show all of the library's notes while this block runs."""
    log = logging.getLogger("dirlink")
    handler, level = _Notes(), log.level
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    try:
        yield
    finally:
        log.removeHandler(handler)
        log.setLevel(level)


class _Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        from ..io.write import printable

        try:
            print(printable(record.getMessage()), file=sys.stderr)
        except OSError:
            # A note that cannot be shown must not stop the work.
            _to_null_device(sys.stderr.fileno())


def reopen_closed() -> None:
    """Put the null device in place of any standard stream that the caller closed.

    Otherwise the next file that is opened would take the stream's number, and with it
    whatever a library prints. ``sys.__stdout__`` stays None, as a record.
    """
    for name, mode in [("stdin", "r"), ("stdout", "w"), ("stderr", "w")]:
        if getattr(sys, name) is None:
            # A new descriptor has the lowest free number, which is this stream's.
            number = os.open(os.devnull, os.O_RDWR)
            os.set_inheritable(number, True)
            setattr(sys, name, _text_stream(number, mode))


def hush_workers() -> None:
    """Keep stderr from the workers, which print tracebacks at Ctrl-C as they start.

    Their errors are not lost, since joblib raises them again in this process.
    """
    sys.stderr = _text_stream(os.dup(STDERR), "w", sys.stderr.encoding)
    _to_null_device(STDERR)


def drop_unwritten() -> None:
    """Drop what a broken pipe or a full disk refused, or Python complains at exit."""
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            _to_null_device(stream.fileno())


def _to_null_device(number: int) -> None:
    os.dup2(os.open(os.devnull, os.O_WRONLY), number)


def _text_stream(number: int, mode: str, encoding: str = "utf-8") -> IO[str]:
    """A stream like Python's own stderr, whose number stays open if it is replaced."""
    by_line = 1
    return open(number, mode, by_line, encoding, "backslashreplace", closefd=False)
