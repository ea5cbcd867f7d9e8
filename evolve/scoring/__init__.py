"""How good a list of replies is, given what was really said."""
