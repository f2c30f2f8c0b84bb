"""Runs the product and the second verifier side by side. Only these files use the product."""
