"""Views over many papers: families of methods, neighbourhoods and the overview."""
