"""All that a table stores, in one zip, and the way back."""
