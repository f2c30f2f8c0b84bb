"""Written against release 0.1.0, and imported only with that release on the path."""
