"""The tracker for any object that a pretrained network leads."""
