"""Handing people their data, and erasing it."""
