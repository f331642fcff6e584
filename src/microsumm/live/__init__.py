"""Follow a live source into a store, and say what is new."""
