"""From evidence to confidence, and to how much work a sentence gets."""
