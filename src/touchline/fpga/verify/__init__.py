"""Simulation of the RTL against the model, and synthesis."""
