"""The referee: finds the answer in a reply, and grades it."""
