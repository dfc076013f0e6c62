"""One small scene model that renders all demo data."""
