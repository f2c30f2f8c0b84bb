"""Connections among the peers of one table (docs/links.md).

Start at `mesh.py`. Its `dialer` and `listener` open TLS links, directly or through a `relay`. The
`topology` tracks who is linked to whom, and the `router` sends each frame the best way.
"""
