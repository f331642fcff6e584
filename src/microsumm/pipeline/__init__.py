"""The one path of every interface: read, filter, merge copies, analyse, select, present."""
