"""The everyday commands. Each module has a Typer `app`."""
