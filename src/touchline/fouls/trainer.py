"""One epoch of training, over stored features or, to fine-tune the encoder, over stored frames."""

import math
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from touchline.errors import InputError
from touchline.fouls.device import Device
from touchline.fouls.encoders import make_encoder
from touchline.fouls.labels import CLASSES
from touchline.fouls.model import Classifier, Views
from touchline.fouls.parallel import ahead
from touchline.fouls.settings import Settings
from touchline.fouls.store import Entry, Store

WARM_UP = 0.05  # share of the steps
COMPILE_STEPS = 2000  # from here on, compiling should repay its minutes
LOADERS = 3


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
        self.class_weights = {
            task: self.device.send(class_weights(self.entries, task)) for task in settings.tasks
        }
        self.steps_per_epoch = math.ceil(len(self.entries) / settings.batch)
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
        torch.backends.cudnn.benchmark = self.device.is_gpu
        long_run = self.device.is_gpu and self.steps_per_epoch * settings.epochs >= COMPILE_STEPS
        if settings.compile == "always" or (settings.compile == "auto" and long_run):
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

        def load(step: int) -> tuple[Views, Tensor]:
            batch = entries[step * settings.batch : (step + 1) * settings.batch]
            labels = self.device.send(torch.tensor([entry.label for entry in batch]))
            return self.store.batch(batch, self.device, copies[step]), labels

        self._enter_training_mode()
        total = torch.zeros((), device=self.device.where)  # kept on the device, so that no step waits for it
        for step, (views, labels) in enumerate(ahead(load, range(self.steps_per_epoch), LOADERS)):
            self._set_rates(epoch * self.steps_per_epoch + step)
            try:
                total += self._step(views, labels)
            except torch.OutOfMemoryError:
                raise InputError(
                    f"batch={settings.batch} does not fit the GPU; lower it or drawn_views"
                ) from None
        if not total.isfinite():
            raise InputError(f"training diverged in epoch {epoch + 1}; lower the learning rates")
        return float(total) / self.steps_per_epoch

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

    def _step(self, views: Views, labels: Tensor) -> Tensor:
        with self.device.autocast():
            logits = self.model(views).logits
        truth = dict(zip(CLASSES, labels.T, strict=True))
        # Dividing by the batch's own weights, as cross_entropy's mean does, would undo them in small batches.
        loss = torch.stack(
            [
                functional.cross_entropy(logits[task], truth[task], weights, reduction="none").mean()
                for task, weights in self.class_weights.items()
            ]
        ).sum()
        self.optimiser.zero_grad()
        loss.backward()
        self.optimiser.step()
        return loss.detach()


def class_weights(entries: Sequence[Entry], task: str) -> Tensor:
    """Inverse class frequencies that average 1 over the actions; 0 for a class that has none."""
    counts = torch.bincount(
        torch.tensor([getattr(e.label, task) for e in entries]), minlength=len(CLASSES[task])
    )
    return torch.where(counts > 0, len(entries) / (counts * (counts > 0).sum()), 0.0)
