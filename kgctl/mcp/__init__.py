"""The Model Context Protocol server, through which an assistant searches the graph."""
