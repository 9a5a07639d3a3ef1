"""One method a folder."""
