"""Text as such: lines, characters, encodings and writing files."""
