"""Dated citation graphs: reading them, and judging rankings of their papers."""
