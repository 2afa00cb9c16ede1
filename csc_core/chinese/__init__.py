"""The Chinese checker: propose edits, verify the doubtful ones, decide."""
