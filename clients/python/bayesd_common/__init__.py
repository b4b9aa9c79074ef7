"""What the service and its Python client both use. It needs only the standard library."""
