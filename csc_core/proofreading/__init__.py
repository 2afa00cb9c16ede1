"""The rules that need no model."""
