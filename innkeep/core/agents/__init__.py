"""Agents that study the scene before a reply, and hand its writer guidance."""
