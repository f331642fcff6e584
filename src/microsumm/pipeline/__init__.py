"""What Python users call. `microsumm` exports each function by name."""
