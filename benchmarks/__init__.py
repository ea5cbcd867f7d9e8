"""Measurements, each beside its baseline from the same run. `make bench` runs them; docs/ holds the figures."""
