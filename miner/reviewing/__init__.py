"""Looking at results and deciding on them."""
