"""Getting to a table, before there is one. A host is in `gathering`, and a guest in `visit`."""
