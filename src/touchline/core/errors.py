"""The error that a user can fix, and the note on input that was read in a particular way."""

import sys
from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """Bad input. The message is one line that names the input and the cause."""


def unknown(kind: str, name: object, known: Iterable[str]) -> InputError:
    """An error for a name that is not one of `known`, with the near matches or else all of them."""
    names = sorted(known)
    if near := get_close_matches(str(name), names):
        return InputError(f"unknown {kind} {name!r}; did you mean {' or '.join(near)}?")
    return InputError(f"unknown {kind} {name!r}; choose from: {', '.join(names) or '(none)'}")


def needs_torch(subject: str) -> InputError:
    return InputError(f"{subject} needs PyTorch: install Touchline with its `deep` extra")


def note(message: str) -> None:
    print(message, file=sys.stderr)
