"""Measuring the checkers. The product never imports these."""
