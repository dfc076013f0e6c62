"""KCF cores for an FPGA: their RTL, bit-exact models, host drivers, simulation and synthesis."""
