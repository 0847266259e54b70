"""Privacy in a running bot: erasing with chats held and caches cleared, and noticing removals."""
