"""A seeded, simulated annotation study. Its effects can be switched off, so that analyses can be checked on it."""

from perspectify.simulate.study import Design, Simulation, simulate

__all__ = ["Design", "Simulation", "simulate"]
