"""Talking to models: one module per wire format, behind one queue per connection."""
