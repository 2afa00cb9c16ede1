"""Measuring the `confusable` rule, and the published methods beside it."""
