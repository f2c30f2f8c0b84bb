"""A second verifier, written from docs/ alone. It shows that those pages are complete."""
