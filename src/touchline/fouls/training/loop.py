"""The training loop: epochs, the choice among them, and resuming."""

import time
from pathlib import Path

from tqdm import tqdm

from touchline.core.parallel import ahead
from touchline.fouls.model.checkpoint import ModelCard, save_model
from touchline.fouls.model.classifier import Classifier
from touchline.fouls.model.device import Device, repeatable
from touchline.fouls.scoring.predictions import Prediction
from touchline.fouls.scoring.scores import Marks
from touchline.fouls.settings import Settings
from touchline.fouls.training.resume import Progress, run_key, state_path
from touchline.fouls.training.store import Store
from touchline.fouls.training.trainer import Trainer

SAVE_SECONDS = 20.0  # the least time between saves of an unfinished run


def train(
    training: Store, validation: Store, settings: Settings, out: Path, keep_state: bool = False
) -> ModelCard:
    """Write to `out` the epoch that does best on `validation`. A killed run continues where it stopped.

    With `keep_state`, so does a finished one, at no cost, until the caller deletes `state_path(out)`.
    """
    with repeatable(settings.threads):
        trainer = Trainer(training, settings)
        card = ModelCard(
            settings,
            feature_size=len(trainer.model.centre),
            encoder_digest=training.index["encoder_digest"],
            synthetic=training.index["synthetic"],
            training_actions=len(trainer.entries),
            validated_on_training_set=training.index["clips_digest"] == validation.index["clips_digest"],
            class_counts=trainer.class_counts,
        )
        state = state_path(out)
        progress = Progress(
            state, run_key(card, training, validation), trainer.model, trainer.optimiser, card
        )
        progress.restore()
        truth = {entry.id: entry.label for entry in validation.select(settings.views, True) if entry.label}
        saved_at = time.monotonic()
        for epoch in tqdm(range(len(card.history), settings.epochs), "training", unit="epoch", disable=None):
            loss = trainer.run_epoch(epoch)
            score = Marks.of(truth, classify(trainer.model, validation, settings)).mean_balanced_accuracy()
            card.history.append({"epoch": epoch + 1, "loss": loss, "validation": score})
            if score == max(past["validation"] for past in card.history):
                progress.keep_as_best()
            if time.monotonic() - saved_at >= SAVE_SECONDS:
                progress.save()
                saved_at = time.monotonic()
    save_model(out, progress.best, card)
    if keep_state:
        progress.save()
    else:
        state.unlink(missing_ok=True)
    return card


def classify(model: Classifier, store: Store, settings: Settings) -> dict[str, Prediction]:
    """Predictions for every action of a store, from all the views that `settings` allow."""
    device, entries = Device.choose(settings), store.select(settings.views)
    batches = [entries[start : start + settings.batch] for start in range(0, len(entries), settings.batch)]
    model.eval().to(device.where)
    predictions = []
    with repeatable(settings.threads):
        for views in ahead(lambda batch: store.batch(batch, device), batches, device.loaders):
            predictions += model.predict(views, device)
    return {entry.id: prediction for entry, prediction in zip(entries, predictions, strict=True)}
