"""A KCF core for an FPGA: its RTL, a bit-exact model, a host driver, simulation and synthesis."""
