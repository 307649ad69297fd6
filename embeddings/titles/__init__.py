"""Job titles as vectors, and the models that learn them."""
