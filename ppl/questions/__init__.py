"""Everything that can be asked of a network. Each family of questions has a folder: see `registry`."""
