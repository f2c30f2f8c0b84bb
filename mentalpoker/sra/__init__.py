"""SRA dealing: the group, the proofs that a pass was honest, and the checks on keys."""
