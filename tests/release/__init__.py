"""What the first release (fa107a5) printed and stored. The data here was recorded from it."""
