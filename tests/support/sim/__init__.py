"""A deterministic simulator: production code on a virtual clock, network and disk."""
