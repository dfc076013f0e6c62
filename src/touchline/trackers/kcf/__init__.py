"""KCF, and the papers' variants of it."""
