"""Running a function as a command, through fire.

Left alone, fire runs the job before it notices a mistyped flag, and reads `--title 1984` as a number.
So every word is first checked against the function's signature, and handed on as a typed literal.
"""

import dataclasses
import inspect
import os
import re
import signal
import sys
import threading
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from inspect import Parameter
from pathlib import Path
from typing import Any, NoReturn

from common.console import plain
from common.errors import UserError, unknown
from common.flags import BOOLEANS, convert, field_types, spelling
from common.runs import process_count

_FLAG = re.compile(r"(?:--([A-Za-z][\w-]*)|-([A-Za-z]))(?:=(.*))?", re.DOTALL)
_HELP_ENTRY = re.compile(r"^    (?:-\w, )?--(?P<flag>\w+)(?P<value>=.*\n)(?: +(?:Type|Default): .*\n)*", re.M)
_NAMED = (Parameter.POSITIONAL_OR_KEYWORD, Parameter.KEYWORD_ONLY)
_EXTRAS = {
    "neural": ("torch", "transformers", "accelerate", "torch_geometric"),
    "portal": ("fastapi", "uvicorn"),
}


def run(
    command: Callable[..., object],
    argv: Sequence[str] | None = None,
    config_type: Any = None,
    name: str | None = None,
) -> None:
    """Call `command` with the command line. The fields of the dataclass `config_type` become flags too."""
    words = list(sys.argv[1:] if argv is None else argv)
    name = name or Path(sys.argv[0]).name
    signature = _signature(command, config_type)
    # One process of several may be waiting in C for a peer, where no handler runs.
    if process_count() == 1 and threading.current_thread() is threading.main_thread():
        signal.signal(signal.SIGTERM, partial(_stop, os.getpid()))
    try:
        if {"-h", "--help"} & set(words):
            print(_help(command, config_type, signature, name))
            return
        arguments, flags = _parse(words, signature)
        import fire

        def call(*args: Any, **kwargs: Any) -> None:
            command(*args, **kwargs)

        fire.Fire(call, [*map(repr, arguments), *(f"--{k}={v!r}" for k, v in flags.items())], name)
        sys.stdout.flush()
    except UserError as error:
        fail(error)
    except OSError as error:
        try:
            sys.stdout.flush()
        except OSError:  # keep Python from trying again, and complaining, as it exits
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):  # `| head` has read enough
            sys.exit(1)
        fail(f"{error.filename}: {error.strerror}" if error.filename else error)
    except ModuleNotFoundError as error:
        for extra, modules in _EXTRAS.items():
            if error.name in modules:
                fail(f'this needs {error.name}; in the project\'s folder, run: pip install ".[{extra}]"')
        raise
    except KeyboardInterrupt:
        fail("interrupted", status=130)


def fail(message: object, status: int = 1) -> NoReturn:
    print(plain(f"error: {message}"), file=sys.stderr)  # from any process, as only one may have met it
    sys.exit(status)


def _stop(command_pid: int, *_: object) -> NoReturn:
    """`kill` tidies up as Ctrl-C does. A forked worker must simply die, or its pool waits for ever."""
    if os.getpid() != command_pid:
        os._exit(1)
    raise KeyboardInterrupt


def _signature(command: Callable[..., object], config_type: Any) -> inspect.Signature:
    signature = inspect.signature(command, eval_str=True)
    if config_type is None:
        return signature
    own = {p.name: p for p in signature.parameters.values() if p.kind is not Parameter.VAR_KEYWORD}
    types = field_types(config_type)
    fields = [
        Parameter(field.name, Parameter.KEYWORD_ONLY, default=field.default, annotation=types[field.name])
        for field in dataclasses.fields(config_type)
        if field.name not in own
    ]
    return inspect.Signature([*own.values(), *fields])


def _parse(words: list[str], signature: inspect.Signature) -> tuple[list[Any], dict[str, Any]]:
    parameters = signature.parameters.values()
    named = {p.name: p for p in parameters if p.kind in _NAMED}
    takes_any_flag = any(p.kind is p.VAR_KEYWORD for p in parameters)
    arguments, flags = [], {}
    while words:
        word = words.pop(0)
        if word == "--":
            arguments += words
            break
        if not (match := _FLAG.fullmatch(word)):
            arguments.append(word)
            continue
        key, value = match[1].replace("-", "_") if match[1] else _expand(match[2], named), match[3]
        negated = re.sub("^no_?", "", key)
        if key not in named and negated in named and named[negated].annotation is bool:
            key, value = negated, "false"
        if key not in named and not takes_any_flag:
            raise unknown("flag", spelling(key), map(spelling, named))
        # A flag that the signature does not name stays text: the command checks it against its config.
        annotation = named[key].annotation if key in named else None
        if value is None:
            follows = bool(words) and not _FLAG.fullmatch(words[0])
            if follows and (annotation is not bool or words[0].lower() in BOOLEANS):
                value = words.pop(0)
            elif annotation in (bool, None):
                value = "true"
            else:
                raise UserError(f"{spelling(key)} needs a value")
        flags[key] = convert(key, value, annotation)
    try:
        signature.bind(*arguments, **flags)
    except TypeError as error:
        raise UserError(f"{error}; see --help") from None
    slots = [p for p in parameters if p.kind in (p.POSITIONAL_OR_KEYWORD, p.VAR_POSITIONAL)]
    slots += slots[-1:] * len(arguments)
    return [convert(p.name, word, p.annotation) for word, p in zip(arguments, slots, strict=False)], flags


def _expand(letter: str, named: Mapping[str, Parameter]) -> str:
    """fire's help offers `-d` for `--data` where no other flag starts with that letter."""
    matches = [name for name in named if name.startswith(letter)]
    if len(matches) != 1:
        raise unknown("flag", f"-{letter}", map(spelling, matches or named))
    return matches[0]


def _help(command: Callable[..., object], config_type: Any, signature: inspect.Signature, name: str) -> str:
    from fire import helptext, trace

    def documented() -> None: ...

    docs = [inspect.getdoc(command) or ""]
    if config_type is not None:
        docs += [] if "Args:" in docs[0] else ["\n\nArgs:"]
        docs += [inspect.cleandoc(c.__doc__ or "").partition("Args:")[2] for c in config_type.__mro__]
    documented.__doc__ = "".join(docs)
    bare = [p.replace(annotation=Parameter.empty) for p in signature.parameters.values()]
    documented.__signature__ = inspect.Signature(bare)  # type: ignore[attr-defined]
    text = helptext.HelpText(documented, trace.FireTrace(documented, name=name)) + "\n"
    initials = [p.name[0] for p in bare if p.kind in _NAMED]

    def mended(entry: re.Match[str]) -> str:
        """fire cuts long defaults short, and offers -h and letters that two flags share."""
        flag, default = entry["flag"], signature.parameters[entry["flag"]].default
        short = f"-{flag[0]}, " if flag[0] != "h" and initials.count(flag[0]) == 1 else ""
        shown = ",".join(map(str, default)) if isinstance(default, tuple) else default
        line = "" if shown in (None, "", Parameter.empty) else f"        Default: {shown}\n"
        return f"    {short}--{flag}{entry['value']}{line}"

    text = _HELP_ENTRY.sub(mended, text).replace(f"'{name}'", name)
    return re.sub(r"--\w+", lambda flag: flag[0].replace("_", "-"), text).rstrip()
