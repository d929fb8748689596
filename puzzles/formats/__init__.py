"""Level files as people write them.

The way in:    sources → streams, decoding → reading, which picks a format
The formats:   text (text_lines → text_blocks → text_values), sets (json_values, objects), tables,
               contests, xsb (corridor)
What they use: fields, origin; doubts, ambiguities and misspellings, for doubtful input
The way out:   writing, with the extras that a level carries, and cells for spreadsheets;
               documents/, which keeps all the rest
"""
