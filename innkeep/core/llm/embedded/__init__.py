"""A model that Innkeep downloads and serves itself. Needs the `embedded` extra."""
