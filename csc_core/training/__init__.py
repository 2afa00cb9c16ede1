"""Commands that build the shipped tables and train models. The product never imports these."""
