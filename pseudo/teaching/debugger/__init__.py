"""The debugger follows a run with probes, for `pseudo trace` and `pseudo step`."""
