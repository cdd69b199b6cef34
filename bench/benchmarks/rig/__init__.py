"""Starting servers and drivers on loopback, and reading their CPU time and memory. Linux only."""
