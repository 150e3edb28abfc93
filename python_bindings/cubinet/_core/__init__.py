"""Kernels, modules and errors. It needs no framework, and uses no other part of the package."""
