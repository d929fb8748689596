"""The certificate checker. It shares nothing with the provers but the level and its moves."""
