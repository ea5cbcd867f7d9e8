"""What transcripts say: their words, their turns, and which of those may be repeated to others."""
