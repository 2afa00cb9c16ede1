"""The pointer network and its encoders."""
