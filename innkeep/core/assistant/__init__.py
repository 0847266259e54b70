"""The assistant, which proposes changes to documents; and updating a card to its author's newer version."""
