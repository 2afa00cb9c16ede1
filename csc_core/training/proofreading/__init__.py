"""Building the tables of the rules that need no model."""
