"""Files that are changed without loss: all that the readers pass over is kept.

A `Layout` (`pieces`) cuts a text into a piece for each level. It shows a piece as a text that holds
all of it, and makes a piece from such a text alone. `layouts` picks the one for the text's format,
and `stored` keeps the encoding and the line breaks. On those stand `document` (open and save),
`typed` (levels as they are typed) and `conversion`.
"""
