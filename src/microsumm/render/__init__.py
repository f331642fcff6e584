"""Results in each output format. Post text stays inert in all of them."""
