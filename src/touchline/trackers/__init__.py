"""Features, one correlation core, and a short file per method."""
