"""Dependence between rows. `model/joint.py` applies it, and all else takes rows to be independent."""
