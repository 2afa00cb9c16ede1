"""The methods of Golding (1995) and Golding and Schabes (1996), which the rule is compared with."""
