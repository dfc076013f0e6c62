"""One epoch of training, over stored features or, to fine-tune the encoder, over stored frames."""

import math
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from touchline.core.errors import InputError
from touchline.core.parallel import ahead
from touchline.datasets.foul_labels import CLASSES
from touchline.fouls.model.classifier import Classifier, Views
from touchline.fouls.model.device import Device
from touchline.fouls.model.encoders import make_encoder
from touchline.fouls.settings import Settings
from touchline.fouls.training.store import Store, StoredAction

WARM_UP = 0.05  # share of the steps
COMPILE_STEPS = 2000  # from here on, compiling should repay its minutes
CPU_PIXELS = 4 * 16 * 224 * 398  # in one pass; MViT keeps about 3 GB for each of these four views

Part = tuple[Views, Tensor]  # some actions of a batch, and their labels


class Trainer:
    """An epoch's randomness comes from the seed and its number alone, so that none need be saved."""

    def __init__(self, store: Store, settings: Settings) -> None:
        self.store, self.settings, self.device = store, settings, Device.choose(settings)
        self.entries = store.select(settings.views, labelled=True)
        if settings.shuffle_labels:
            order = np.random.default_rng(settings.seed).permutation(len(self.entries))
            self.entries = [
                e._replace(label=self.entries[i].label) for e, i in zip(self.entries, order, strict=True)
            ]
        self.class_counts = {task: class_counts(self.entries, task).tolist() for task in settings.tasks}
        self.class_weights = {
            task: self.device.send(class_weights(self.entries, task)) for task in settings.tasks
        }
        self.steps_per_epoch = math.ceil(len(self.entries) / settings.batch)
        self.actions_at_once = settings.batch
        if settings.fine_tune and not self.device.is_cuda:  # Only CUDA warns before memory runs out.
            pixels = settings.drawn_views * settings.frames * settings.height * settings.width
            self.actions_at_once = max(CPU_PIXELS // pixels, 1)
        self.model = self._make_model().to(self.device.where)
        shared = set(self.model.encoder.parameters())
        groups = [
            list(self.model.encoder.parameters()),
            [p for p in self.model.parameters() if p not in shared],
        ]
        self.optimiser = torch.optim.AdamW(
            [{"params": group} for group in groups], weight_decay=settings.weight_decay, fused=True
        )

    def _make_model(self) -> Classifier:
        settings = self.settings
        torch.manual_seed(settings.seed)
        if not settings.fine_tune:
            features = self.store.values[[row for entry in self.entries for row in entry.rows], 0]
            model = Classifier(settings, nn.Identity(), features.shape[1])
            model.standardise(torch.from_numpy(features))
            return model
        encoder = make_encoder(settings)
        torch.backends.cudnn.benchmark = self.device.is_cuda
        long_run = self.steps_per_epoch * settings.epochs >= COMPILE_STEPS
        if settings.compile == "always" or (settings.compile == "auto" and long_run and self.device.compiles):
            encoder.compile()
        return Classifier(settings, encoder, encoder.size)

    def run_epoch(self, epoch: int) -> float:
        """Train on every action once and return the mean loss."""
        settings, random = self.settings, np.random.default_rng([self.settings.seed, epoch])
        torch.manual_seed(int(random.integers(2**63)))
        entries = [
            entry._replace(rows=random.permutation(entry.rows)[: settings.drawn_views].tolist())
            for entry in (self.entries[index] for index in random.permutation(len(self.entries)))
        ]
        copies = random.integers(self.store.values.shape[1], size=self.steps_per_epoch)

        def load(step: int) -> list[Part]:
            batch, size = entries[step * settings.batch : (step + 1) * settings.batch], self.actions_at_once
            return [self._load(batch[i : i + size], copies[step]) for i in range(0, len(batch), size)]

        self._enter_training_mode()
        total = torch.zeros((), device=self.device.where)  # kept on the device, so that no step waits for it
        for step, parts in enumerate(ahead(load, range(self.steps_per_epoch), self.device.loaders)):
            self._set_rates(epoch * self.steps_per_epoch + step)
            while (loss := self._gradients(parts)) is None:
                parts = load(step)
            self.optimiser.step()
            total += loss
        if not total.isfinite():
            raise InputError(f"training diverged in epoch {epoch + 1}; lower the learning rates")
        return float(total) / self.steps_per_epoch

    def _load(self, entries: Sequence[StoredAction], copy: int) -> Part:
        labels = self.device.send(torch.tensor([entry.label for entry in entries]))
        return self.store.batch(entries, self.device, copy), labels

    def _enter_training_mode(self) -> None:
        self.model.train()
        # The frames of a few actions are too alike to estimate batch statistics from.
        for module in self.model.modules():
            if self.settings.pretrained and isinstance(module, nn.BatchNorm2d | nn.BatchNorm3d):
                module.eval()

    def _set_rates(self, step: int) -> None:
        done = (step + 0.5) / (self.steps_per_epoch * self.settings.epochs)
        factor = min(done / WARM_UP, 1) * (1 + math.cos(math.pi * done)) / 2
        rates = self.settings.encoder_learning_rate, self.settings.learning_rate
        for group, rate in zip(self.optimiser.param_groups, rates, strict=True):
            group["lr"] = rate * factor

    def _gradients(self, parts: Sequence[Part]) -> Tensor | None:
        """Add up a batch's gradients and return its loss; None if it must come again in smaller parts."""
        sizes = [len(labels) for _, labels in parts]
        self.optimiser.zero_grad()
        try:
            return torch.stack([self._backward(*part, sum(sizes)) for part in parts]).sum()
        except torch.OutOfMemoryError:
            if max(sizes) == 1:
                raise InputError("one action does not fit the GPU; lower drawn_views or frames") from None
            self.actions_at_once = min(self.actions_at_once, math.ceil(max(sizes) / 2))
            return None

    def _backward(self, views: Views, labels: Tensor, batch: int) -> Tensor:
        with self.device.autocast():
            logits = self.model(views).logits
        truth = dict(zip(CLASSES, labels.T, strict=True))
        # Dividing by the batch's own weights, as cross_entropy's mean does, would undo them in small batches.
        loss = torch.stack(
            [
                functional.cross_entropy(logits[task], truth[task], weights, reduction="sum") / batch
                for task, weights in self.class_weights.items()
            ]
        ).sum()
        loss.backward()
        return loss.detach()


def class_counts(entries: Sequence[StoredAction], task: str) -> Tensor:
    return torch.bincount(
        torch.tensor([getattr(e.label, task) for e in entries]), minlength=len(CLASSES[task])
    )


def class_weights(entries: Sequence[StoredAction], task: str) -> Tensor:
    """Inverse class frequencies that average 1 over the actions; 0 for a class that has none."""
    counts = class_counts(entries, task)
    return torch.where(counts > 0, len(entries) / (counts * (counts > 0).sum()), 0.0)
