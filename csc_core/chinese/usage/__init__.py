"""What is right although the models would change it: regional usage and accepted variants."""
