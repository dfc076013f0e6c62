"""The soccer tracker's settings."""

from dataclasses import dataclass


@dataclass
class SoccerSettings:
    """Each switches one part, for the ablation. Sizes follow the player's height, so none needs setting."""

    camera: bool = True  # follow pans and zooms
    motion: bool = True  # carry on at the player's own speed
    kit: bool = True  # match colours from head to foot
    silhouette: bool = True  # fit the box to the body
    background: bool = True  # remember the lines, boards and colours behind the player
    neighbours: bool = True  # follow look-alikes nearby, and leave each body to one track
    recovery: bool = True  # search further afield for a player who is not where expected
    cuts: bool = True  # end when the broadcast changes to another shot
