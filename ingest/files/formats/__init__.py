"""A reader for each format. Each yields papers, or the reasons for skipping records."""
