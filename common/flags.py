"""Turning a flag's text into the type that its annotation asks for."""

import dataclasses
import math
from collections.abc import Mapping
from types import NoneType, UnionType
from typing import Any, Literal, TypeVar, Union, get_args, get_origin, get_type_hints

from common.errors import UserError, unknown

C = TypeVar("C")

BOOLEANS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def spelling(name: str) -> str:
    return "--" + name.replace("_", "-")


def convert(name: str, value: Any, annotation: Any) -> Any:
    """`value` as `annotation`. It may be text from a command line, or already typed."""
    origin, options = get_origin(annotation), get_args(annotation)
    if origin in (Union, UnionType):
        return None if value is None and NoneType in options else convert(name, value, options[0])
    if origin in (tuple, list):
        parts = [p.strip() for p in value.split(",") if p.strip()] if isinstance(value, str) else value
        return origin(convert(name, part, options[0]) for part in parts)
    text = str(value)
    if origin is Literal:
        choices = {str(option).lower(): option for option in options}
        if text.lower() not in choices:
            raise unknown(spelling(name), text, choices)
        return choices[text.lower()]
    try:
        if annotation is bool:
            return BOOLEANS[text.lower()]
        if annotation in (int, float) and not math.isfinite(annotation(text)):
            raise ValueError(text)
        return annotation(text) if annotation in (int, float) else text
    except (KeyError, ValueError, OverflowError):
        wanted = {bool: "true or false", int: "a whole number", float: "a number"}[annotation]
        raise UserError(f"{spelling(name)} takes {wanted}, not {text!r}") from None


def field_types(config_type: Any) -> dict[str, Any]:
    hints = get_type_hints(config_type)
    return {field.name: hints[field.name] for field in dataclasses.fields(config_type)}


def configure(config_type: type[C], flags: Mapping[str, Any]) -> C:
    """A config dataclass from flags. Unknown names and values of the wrong type are refused."""
    types = field_types(config_type)
    for name in flags.keys() - types.keys():
        raise unknown("flag", spelling(name), map(spelling, types))
    return config_type(**{name: convert(name, value, types[name]) for name, value in flags.items()})


def require_positive(config: object, *names: str) -> None:
    for name in names:
        if getattr(config, name) <= 0:
            raise UserError(f"{spelling(name)} must be above 0")
