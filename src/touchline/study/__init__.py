"""The workflow's side of the package."""
