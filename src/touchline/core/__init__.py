"""What every other folder may use: boxes, errors, files, limits, settings, tables and statistics."""
