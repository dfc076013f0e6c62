"""From a study's config to the files that it needs."""
