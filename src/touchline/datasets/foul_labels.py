"""The classes of the two tasks, and how MVFoul's annotation fields map onto them."""

import math
from typing import Any, NamedTuple

from touchline.core.errors import InputError, unknown

TYPES = ("Tackling", "Standing tackling", "High leg", "Holding", "Pushing", "Elbowing", "Challenge", "Dive")
SANCTIONS = ("No offence", "No card", "Yellow card", "Red card")
CLASSES = {"type": TYPES, "sanction": SANCTIONS}

SEVERITY_OF_SANCTION = ("", "1.0", "3.0", "5.0")
UNDECIDED_SEVERITIES = ("", "2.0", "4.0")
SPELLINGS = {
    "Action class": (*TYPES, "Dont know", ""),
    "Offence": ("Offence", "No offence", "Between", ""),
    "Severity": (*SEVERITY_OF_SANCTION, "2.0", "4.0"),
}


class Label(NamedTuple):
    """Indices into TYPES and SANCTIONS."""

    type: int
    sanction: int

    def record(self) -> dict[str, str]:
        """The fields as the evaluation server spells them."""
        return {
            "Action class": TYPES[self.type],
            "Offence": "Offence" if self.sanction else "No offence",
            "Severity": SEVERITY_OF_SANCTION[self.sanction],
        }


def label_of(record: Any) -> Label | None:
    """An action's label, or None if the benchmark leaves it out as undecided."""
    if not isinstance(record, dict):
        raise InputError(f"expected an object with the fields {', '.join(SPELLINGS)}")
    # A field is checked only where it counts, so "No offence" takes any severity.
    if (kind := _field(record, "Action class")) not in TYPES:
        return None
    if (offence := _field(record, "Offence")) == "No offence":
        return Label(TYPES.index(kind), 0)
    severity = _field(record, "Severity")
    if kind != "Dive" and (offence != "Offence" or severity in UNDECIDED_SEVERITIES):
        return None
    severity = "1.0" if severity in UNDECIDED_SEVERITIES else severity
    return Label(TYPES.index(kind), SEVERITY_OF_SANCTION.index(severity))


def answers_of(record: dict[str, Any]) -> dict[str, int | None]:
    """Each task's class in a prediction, or None where it was left blank."""
    kind = _field(record, "Action class")
    label = label_of(record if kind in TYPES else record | {"Action class": TYPES[0]})
    if label is None and (
        _field(record, "Offence") == "Between" or _field(record, "Severity") in ("2.0", "4.0")
    ):
        raise InputError(
            'is no legal answer: it needs "No offence", or "Offence" with Severity 1.0, 3.0 or 5.0'
        )
    return {
        "type": TYPES.index(kind) if kind in TYPES else None,
        "sanction": label.sanction if label else None,
    }


def _field(record: dict[str, Any], name: str) -> str:
    """A field in its standard spelling, whatever its case, spacing or number format."""
    value = record.get(name)
    empty = value is None or (isinstance(value, float) and math.isnan(value))  # as pandas saves it
    text = "" if empty else " ".join(str(value).replace("'", "").split()).capitalize()
    text = f"{text}.0" if text.isdigit() else text
    if text not in SPELLINGS[name]:
        raise unknown(name, value, filter(None, SPELLINGS[name]))
    return text
