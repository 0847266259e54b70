"""Looking into turns: what each one left behind, and what is wrong with them."""
