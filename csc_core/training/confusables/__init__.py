"""Makes the models of the `confusable` rule."""
