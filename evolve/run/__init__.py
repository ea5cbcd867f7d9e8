"""One run from transcripts to files: it wires the search, the scoring and the genome together."""
