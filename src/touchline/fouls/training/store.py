"""A split's views on disk, decoded once: frames when the encoder is to be trained, or else features."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch

from touchline.core.errors import InputError
from touchline.core.files import read_json
from touchline.datasets.foul_labels import Label
from touchline.fouls.model.classifier import Views, gather_views
from touchline.fouls.model.device import Device

INDEX = "index.json"
VALUES = "values.bin"


class StoredAction(NamedTuple):
    id: str
    label: Label | None
    rows: Sequence[int]


class Store:
    """`values` is [view, copy, ...], mapped from disk. Copy 0 is plain and any others are augmented."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.index = index = read_json(folder / INDEX)
        self.values = np.memmap(folder / VALUES, index["dtype"], "r", shape=tuple(index["shape"]))
        self.live = np.array(index["live"], bool)
        self.entries = [
            StoredAction(key, label and Label(*label), rows) for key, label, rows in index["actions"]
        ]

    def select(self, views: str, labelled: bool = False) -> list[StoredAction]:
        """The actions that have any of the wanted views, with those views alone."""
        wanted = {"all": np.ones_like(self.live), "live": self.live, "replays": ~self.live}[views]
        entries = [entry._replace(rows=[row for row in entry.rows if wanted[row]]) for entry in self.entries]
        entries = [entry for entry in entries if entry.rows and (entry.label or not labelled)]
        if not entries:
            kind = "labelled action" if labelled else "action"
            raise InputError(f"the split {self.index['name']} has no {kind} with views={views}")
        return entries

    def batch(self, entries: Sequence[StoredAction], device: Device, copy: int = 0) -> Views:
        rows = [row for entry in entries for row in entry.rows]
        inputs = torch.from_numpy(self.values[rows, copy])
        return gather_views(inputs, self.live[rows].tolist(), [len(e.rows) for e in entries], device)
