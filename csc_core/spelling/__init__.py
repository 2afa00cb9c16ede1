"""Misspelt words in German, Arabic and English."""
