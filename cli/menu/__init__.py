"""The menu that `mentalpoker` opens. Its answers become the arguments of real commands.

`front.py` is the first page, and each of its items has a file, which is imported when it is chosen.
`pages.py` draws a page and runs a command. Escape raises `GoBack`, which the page before catches.
"""
