"""What speaks for and against an edit."""
