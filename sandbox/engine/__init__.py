"""Kubernetes, simulated. Plain Python and NumPy: no Django, no I/O, no wall clock."""
