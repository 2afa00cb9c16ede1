"""Makes the Chinese tables and models."""
