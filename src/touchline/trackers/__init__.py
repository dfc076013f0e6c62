"""The base class, the registry, and a folder for each family of trackers."""
