"""Measuring the `spelling` rule."""
