"""Paints the demo art: run `python -m paint demo` from the examples folder."""
