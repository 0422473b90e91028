"""The buttons and the arrow, and what each press or spin means."""
