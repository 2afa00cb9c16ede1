"""Everything that a user talks to: the language server and the command line."""
