"""The hardware, in Amaranth. `cores` composes the other modules."""
