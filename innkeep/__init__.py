"""Innkeep: a self-hosted roleplay bot for Discord and Telegram."""
