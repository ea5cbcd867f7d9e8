"""Scripts as a species: a repertoire of answers and their cues, compiled into entries beside the owner's script."""
