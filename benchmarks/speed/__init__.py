"""The parts of interfaces.py: its inputs, what it times, how it measures, and its tables."""
