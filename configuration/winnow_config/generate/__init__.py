"""From a sequence to its description and its kernels."""
