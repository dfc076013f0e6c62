"""What the host of a board runs."""
