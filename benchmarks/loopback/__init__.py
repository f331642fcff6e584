"""Stand-ins for the live services, on this machine, for the watcher's tests and benchmark."""
