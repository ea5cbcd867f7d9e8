"""What a script is: its frozen model, its settings, and the rules that make it valid."""
