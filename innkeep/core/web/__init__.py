"""Reaching addresses that users, or models, have given."""
