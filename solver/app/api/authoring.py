"""The jobs of a level designer."""
