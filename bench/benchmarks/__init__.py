"""One module a benchmark, each with `arguments` and `run`. What they share is in `rig`."""
