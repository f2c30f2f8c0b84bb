"""Players behind NATs, in network namespaces that the tests make and remove."""
