"""Connections among the peers of one table: TLS links, relays, gossip and forwarding."""
