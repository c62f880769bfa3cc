"""Showing that a step is false. It runs in the worker.

Nothing here can make a step count as proved, but a bug can call a true step false. So a model is
evaluated exactly or by Arb's certain comparisons, and whatever cannot be verified rules it out.
"""
