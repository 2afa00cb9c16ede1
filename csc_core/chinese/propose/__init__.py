"""Edits worth looking into."""
