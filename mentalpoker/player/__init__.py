"""One peer at a table: his secrets, his clocks and what he sends. No I/O but the store."""
