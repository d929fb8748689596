"""Files that are changed without loss: all that the readers pass over is kept.

A `Layout` (`pieces`) cuts a text into a piece for each level, and can change one piece alone.
`layouts` picks the one for the text's format, and `stored` keeps the encoding and the line breaks.
On those stand `document` (open and save), `typed` (one level as it is typed) and `conversion`.
"""
