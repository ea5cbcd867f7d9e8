"""The classroom: each visitor edits a copy of a script, and sees how each reply came about."""
