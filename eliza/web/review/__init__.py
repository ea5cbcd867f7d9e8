"""The owner's loop: the log of turns, and the page that turns what was missed into a sheet."""
