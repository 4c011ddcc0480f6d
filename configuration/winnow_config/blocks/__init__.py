"""The parts from which the shipped sequences are built."""
