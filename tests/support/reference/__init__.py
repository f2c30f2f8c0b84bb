"""A second verifier of the table, written from docs/ alone, to show that those pages are complete.

Start with `table`, which applies a transcript's entries. Each module names the page that it
follows. The product's game loader is the only code that it borrows.
"""
