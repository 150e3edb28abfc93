"""Kernels as functions that JAX can trace."""
