"""Traces written out: for the terminal, as CSV, as BibTeX and as a web page."""
