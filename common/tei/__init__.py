"""GROBID's TEI, read into a `Paper`."""

from common.tei.reader import parse_tei, read_tei

__all__ = ["parse_tei", "read_tei"]
