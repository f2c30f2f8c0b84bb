"""One module per command, each defining `command`.

`--help` imports every module here, so they import heavy libraries inside their functions.
"""
