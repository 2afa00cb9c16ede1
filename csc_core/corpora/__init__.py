"""Readers of data sets, and scores against them, for training and for evaluation."""
