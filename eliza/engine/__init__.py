"""The interpreter of scripts. It does no I/O, and knows no language beyond the 1966 defaults."""
