"""Being here puts this folder on the path, so that every test can import `prerequisites`."""
