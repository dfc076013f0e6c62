"""The default tracker, for any object."""
