"""`cubinet install`, `run` and `enable`, and the helpers for `setup.py`."""
