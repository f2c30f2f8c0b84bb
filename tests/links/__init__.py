"""Tests of invites, links and the mesh, all on loopback."""
