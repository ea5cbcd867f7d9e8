"""What `validation.py` asks of each part of a script."""
