"""Tools that the user adds: Python functions, OpenAPI operations and the bundled extras."""
