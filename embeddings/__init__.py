"""All that turns text into vectors, and links courses to skills with them."""
