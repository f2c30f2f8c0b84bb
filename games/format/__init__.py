"""Reads and checks game files. Start with `loader.load_game`; `library` finds games by name.

`stakes`, `steps` and `showdown` each read one part of the file, through `xml_reader`. Then
`checks` looks at the game as a whole.
"""
