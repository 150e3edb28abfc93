"""`cubinet install` and `cubinet run`, and the helpers for `setup.py`."""
