"""The parts of the signed log. `netmesh.replica` joins them; docs/log.md is the protocol."""
