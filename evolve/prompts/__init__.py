"""Prompts for a language model, as a second species of the search."""
