"""Tracing for readers: a paper goes in, and its references come out ranked, with their evidence."""
