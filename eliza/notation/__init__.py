"""Scripts as text: the grammar, the reader and the printer."""
