"""The messages of the noise editor and the lab."""
