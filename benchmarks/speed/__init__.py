"""Perspectify beside its peers: `python -m benchmarks.speed [PART...]`. Results are compared before times are."""
