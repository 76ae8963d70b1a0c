"""Files for other tools, and the way back."""
