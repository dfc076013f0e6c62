"""The `touchline` command. Each subcommand's module has `add_parser`, which sets `run`."""

import argparse
import atexit
import gc
import re
import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from typing import Any, NoReturn

from touchline.core.errors import InputError

COMMANDS = ("track", "pick", "score", "video", "fouls")
BAD_INPUT = 2
KILLED_BY = 128  # a shell reports a signal as this plus its number


class Once(argparse.Action):
    """Stores an option's value, and refuses a second one that would silently replace it."""

    def __call__(
        self,
        parser: argparse.ArgumentParser,
        namespace: argparse.Namespace,
        value: Any,
        option: str | None = None,
    ) -> None:
        earlier = vars(namespace).setdefault("_given", {}).setdefault(self.dest, value)
        if earlier != value:
            parser.error(f"{option} takes one value, but was given {earlier} and {value}")
        setattr(namespace, self.dest, value)


class Parser(argparse.ArgumentParser):
    """Reports a mistake in one line, without the usage text."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.register("action", None, Once)

    def error(self, message: str) -> NoReturn:
        self.exit(BAD_INPUT, f"{self.prog}: {message} (see {self.prog} --help)\n")


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command line and return its exit status."""
    atexit.register(gc.freeze)  # The last collection of numba's or torch's objects would add 0.3 s.
    words = _attach_negative_values(sys.argv[1:] if argv is None else argv)
    try:
        with _signals_interrupt():
            arguments = _parser(words).parse_args(words)
            return arguments.run(arguments) or 0
    except InputError as error:
        return _fail(str(error), BAD_INPUT)
    except BrokenPipeError:
        return KILLED_BY + 13  # SIGPIPE, which Windows does not define
    except OSError as error:
        return _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error), BAD_INPUT)
    except KeyboardInterrupt as interrupt:
        return _fail("interrupted", KILLED_BY + (interrupt.args[0] if interrupt.args else signal.SIGINT))


def _parser(words: list[str]) -> Parser:
    parser = Parser(
        prog="touchline",
        description="Follow players and objects through video, score trackers, and cut and classify fouls.",
        epilog="touchline COMMAND --help describes a command.",
    )
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name in [name for name in COMMANDS if name in words[:1]] or COMMANDS:
        import_module(f"touchline.cli.{name}").add_parser(commands)
    return parser


def _attach_negative_values(words: Sequence[str]) -> list[str]:
    """Spell `--box -5,0,9,9` as `--box=-5,0,9,9`, since argparse would take the value for an option."""
    joined: list[str] = []
    for word in words:
        if joined and re.fullmatch(r"--[\w-]+", joined[-1]) and re.match(r"-\.?\d", word):
            joined[-1] += f"={word}"
        else:
            joined.append(word)
    return joined


@contextmanager
def _signals_interrupt() -> Iterator[None]:
    """Treat `kill` and a closed terminal like Ctrl-C, so that commands can finish their files."""

    def interrupt(number: int, _frame: object) -> NoReturn:
        raise KeyboardInterrupt(number)

    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    unclaimed = [number for number in numbers if signal.getsignal(number) is signal.SIG_DFL]  # not nohup's
    for number in unclaimed:
        signal.signal(number, interrupt)
    try:
        yield
    finally:
        for number in unclaimed:
            signal.signal(number, signal.SIG_DFL)


def _fail(message: str, status: int) -> int:
    print("touchline:", " ".join(message.splitlines()), file=sys.stderr)
    return status
