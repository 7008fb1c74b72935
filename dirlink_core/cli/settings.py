"""A method's settings as options, found in the fields of its dataclass."""

import dataclasses
from typing import Any, get_type_hints

from ..methods import METHODS, orienter
from .options import flag_of

# The types that can be typed, with their names for a message.
TYPES = {float: "a number", int: "a whole number", str: "a word"}


def every_setting() -> list[str]:
    """The names of all the named methods' settings."""
    names = {name for row in METHODS.values() for name in _settings(row.default)}
    return sorted(names)


def with_settings(name: str, typed: dict[str, str]) -> Any:
    """The method of this name, with these settings in place of its defaults."""
    method = orienter(name)
    types = _settings(method)
    values = {}
    for setting, text in typed.items():
        flag = flag_of(setting)
        if setting not in types:
            own = ", ".join(map(flag_of, types)) or "none"
            raise ValueError(
                f"The method {name} has no setting {flag} (it has {own}); "
                "leave it out, or choose another --method."
            )
        kind = types[setting]
        try:
            values[setting] = kind(text)
        except ValueError:
            raise ValueError(f"{flag} takes {TYPES[kind]}, not {text!r}.") from None
    return dataclasses.replace(method, **values)


def _settings(method: Any) -> dict[str, type]:
    """The type of each field that can be typed. A field may also allow None."""
    if not dataclasses.is_dataclass(method):
        return {}
    hints = get_type_hints(type(method))
    types = {}
    for field in dataclasses.fields(method):
        for kind in TYPES:
            if hints[field.name] in (kind, kind | None):
                types[field.name] = kind
    return types
