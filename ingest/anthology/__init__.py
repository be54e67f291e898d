"""The ACL Anthology: its XML files, from a folder or a mirror."""
