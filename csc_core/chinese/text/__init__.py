"""Chinese text as the models read it, and edits to it."""
