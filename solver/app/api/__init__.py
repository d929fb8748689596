"""The functions of the public API. Each imports its machinery when it is first called."""
