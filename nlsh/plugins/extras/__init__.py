"""Bundled tools, written as any plugin is, and off until named in the `extras` setting."""
