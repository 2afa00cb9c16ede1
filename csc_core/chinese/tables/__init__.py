"""What is known of characters and words without a network."""
