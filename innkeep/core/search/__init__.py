"""Searching the web, for the writer and for an agent that keeps a chat's notes."""
