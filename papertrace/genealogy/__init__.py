"""Lineage: which work grew out of which, across a collection of papers."""
