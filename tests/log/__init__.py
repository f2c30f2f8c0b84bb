"""Tests of the signed log and its store."""
