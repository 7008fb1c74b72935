"""The ``dirlink`` command, a thin mirror of the Python functions.

``options`` declares what can be typed, ``parser`` reads it, and ``settings`` adds each
method's own options. ``commands`` then calls the function on what ``files`` has read;
``evaluation`` holds what only ``evaluate`` needs. ``streams`` looks after stdout and
stderr. Libraries load only after the arguments are parsed, so ``--help`` is quick.
"""

import atexit
import gc
import logging

from . import streams
from .parser import parse

# Exit statuses. A shell gives 128 + n for a command that signal n ends.
BAD_INPUT = 2
INTERRUPTED = 130
BROKEN_PIPE = 141

GC_THRESHOLD = 200_000  # new objects between two searches for garbage


def main(argv: list[str] | None = None) -> int:
    """Run the command.

    Args:
        argv: The words after ``dirlink``. By default they are the process's own, and
            the command then treats the whole process as its own too.

    Returns:
        The exit status.

    Examples:
        >>> from dirlink_core.cli import main
        >>> main(["rank", "no_such_file.csv"])
        2
    """
    if argv is None:
        # Imports make many objects and little garbage. Searching them for it would
        # cost a fifth of a short command.
        gc.set_threshold(GC_THRESHOLD)
        atexit.register(gc.freeze)
        atexit.register(streams.drop_unwritten)
        streams.reopen_closed()

    with streams.notes_on_stderr():
        try:
            command, options = parse(argv)
            if argv is None and command in ("evaluate", "reproduce"):
                streams.hush_workers()
            from .commands import run

            run(command, options)
        except KeyboardInterrupt:
            return INTERRUPTED
        except BrokenPipeError:
            return BROKEN_PIPE
        except (ValueError, OSError, MemoryError) as error:
            message = str(error) or "There is not enough memory; ask for less."
            logging.getLogger("dirlink").error("dirlink: %s", message)
            return BAD_INPUT
    return 0
