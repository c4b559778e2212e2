"""Rebuilds the tables and models in src/yaodian/data. Run one with `python -m training.NAME`."""
