"""TGN-TRec: citation recommendation with a temporal graph network."""
