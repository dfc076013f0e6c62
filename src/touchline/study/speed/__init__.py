"""Timings of every feature, beside its peer where there is one."""
