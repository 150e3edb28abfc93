"""Paddle's custom operators. Importing any module here imports Paddle."""
