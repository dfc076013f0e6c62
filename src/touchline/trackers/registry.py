"""Trackers by name. Each is imported only when asked for, so that none pays for another's libraries."""

from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, Any

from touchline.core.errors import InputError, needs_torch, unknown

if TYPE_CHECKING:
    from touchline.trackers.base import Group, Tracker

TRACKERS = {
    "general": "touchline.trackers.general.tracker:General",
    "general-net": "touchline.trackers.general_net.tracker:GeneralNet",
    "soccer": "touchline.trackers.soccer.tracker:Soccer",
    "kcf": "touchline.trackers.kcf.plain:Kcf",
    "sa": "touchline.trackers.kcf.sa:Sa",
    "sa-kcf": "touchline.trackers.kcf.sa_kcf:SaKcf",
    "blur-kcf": "touchline.trackers.kcf.blur_kcf:BlurKcf",
    "fpga-kcf": "touchline.fpga.tracker:FpgaKcf",
    "fpga-blur-kcf": "touchline.fpga.pixel_tracker:FpgaBlurKcf",
    "player-aware": "touchline.trackers.player_aware.tracker:PlayerAware",
    "nanotrack": "touchline.trackers.peers.nanotrack:NanoTrack",
    "opencv-kcf": "touchline.trackers.peers.opencv:Kcf",
    "opencv-csrt": "touchline.trackers.peers.opencv:Csrt",
    "opencv-mosse": "touchline.trackers.peers.opencv:Mosse",
    "opencv-medianflow": "touchline.trackers.peers.opencv:MedianFlow",
    "opencv-nanotrack": "touchline.trackers.peers.opencv:NanoTrack",
    "opencv-vittrack": "touchline.trackers.peers.opencv:VitTrack",
    "got10k": "touchline.trackers.peers.got10k:Got10k",
}


def import_path(name: str) -> str:
    """The `module:Class` behind a tracker's name. A user's own import path stands for itself."""
    if ":" not in name and name not in TRACKERS:
        raise unknown("tracker", name, TRACKERS)
    return TRACKERS.get(name, name)


def load(name: str) -> Any:
    module, _, attribute = import_path(name).partition(":")
    try:
        return getattr(import_module(module), attribute)
    except Exception as error:  # A user's module can fail in any way.
        if isinstance(error, ModuleNotFoundError) and str(error.name).startswith("torch"):
            raise needs_torch(f"tracker {name!r}") from error
        raise InputError(f"cannot load tracker {name!r}: {error}") from error


def create(name: str, /, **settings: Any) -> "Tracker":
    """A tracker by name or `module:Class`. Keyword arguments override its settings."""
    from touchline.core.settings import check_settings
    from touchline.trackers.base import Tracker
    from touchline.trackers.external import External

    factory = load(name)
    check_settings(name, factory, settings)
    tracker = factory(**settings)
    return tracker if isinstance(tracker, Tracker) else External(tracker)


def create_group(name: str, /, **settings: Any) -> "Group":
    """A group that follows several targets with one kind of tracker, sharing work where it can."""
    return create(name, **settings).group(partial(create, name, **settings))
