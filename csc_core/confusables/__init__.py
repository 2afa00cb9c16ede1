"""Choosing among confusable words by their context."""
