"""A signed, ordered, durable log among peers."""
