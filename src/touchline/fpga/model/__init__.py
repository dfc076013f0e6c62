"""A core's number formats, packets and arithmetic, bit for bit."""
