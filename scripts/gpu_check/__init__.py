"""The program of the bundle that scripts/gpu-check makes. It needs Python 3.10, and no package."""
