"""Training the detector. Only this part of `players` needs torch."""
