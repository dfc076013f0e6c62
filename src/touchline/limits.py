"""Limits on input, all well above real use. Anything past one is refused at once."""

MAX_SIDE = 16_384  # px
MAX_BOXES = 1_000  # followed at once
MAX_TEXT_BYTES = 512 * 2**20  # one table or JSON file
