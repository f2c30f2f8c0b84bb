"""Helpers for tests of the proofs: a small group, honest and false passes, a second verifier."""
