"""Labelled data: the MKG authors' files, SciERC, and labels in kgctl's own format."""
