"""From the words that were typed to a command and its options."""

import argparse
from collections.abc import Iterable
from typing import Any, NoReturn

import dirlink_core as dl

from .options import COMMANDS, READING, Command, Options, flag_of


def parse(argv: list[str] | None) -> tuple[str, dict[str, Any]]:
    """The command's name, and the options that were given, by keyword.

    Options that were not given are absent, so every default is the function's own.
    """
    given, unknown = _parser().parse_known_args(argv)
    if unknown:
        # They may be a method's settings. Looking those up loads the whole library.
        from .settings import every_setting

        given = _parser(every_setting()).parse_args(argv)
    options = vars(given)
    return options.pop("command"), options


class _Parser(argparse.ArgumentParser):
    """A parser whose errors are one line long."""

    hint = ""

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"dirlink: {message}{self.hint}; see '{self.prog} --help'.\n")


class _Setting(argparse.Action):
    """Gathers a method's settings under the one keyword ``settings``."""

    def __call__(self, parser: Any, given: Any, text: Any, flag: Any = None) -> None:
        vars(given).setdefault("settings", {})[self.dest] = text


def _parser(settings: Iterable[str] = ()) -> argparse.ArgumentParser:
    parser = _Parser(
        prog="dirlink",
        description=dl.__doc__,
        epilog="Try: dirlink missing serengeti --top 10",
    )
    version = f"dirlink {dl.__version__}"
    parser.add_argument("--version", action="version", version=version)
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, command in COMMANDS.items():
        subparser = commands.add_parser(
            name,
            help=command.purpose.replace("%", "%%"),
            description=command.purpose,
            argument_default=argparse.SUPPRESS,
        )
        _describe(subparser, command, settings)
    return parser


def _describe(
    parser: argparse.ArgumentParser, command: Command, settings: Iterable[str]
) -> None:
    """Tell a command's parser what it takes."""
    _add(parser, command.options)
    if "NETWORK" in command.options:
        purpose = "write the table to a .csv, .tsv, .xlsx or .tex file"
        parser.add_argument("-o", "--output", metavar="FILE", help=purpose)
        _add(parser.add_argument_group("reading the network"), READING)
    if "--method" in command.options:
        for flag in map(flag_of, settings):
            if flag not in command.options | READING:
                parser.add_argument(flag, action=_Setting)


def _add(group: Any, options: Options) -> None:
    for flag, keywords in options.items():
        group.add_argument(flag, **keywords)
