"""Strategies that play a seat, and the arena that compares them."""
