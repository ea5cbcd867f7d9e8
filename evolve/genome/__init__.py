"""A script as a genome: what it may be made of, and how it is changed."""
