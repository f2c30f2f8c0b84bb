"""All that a front end needs to sit at a table: commands go in, and views and events come out.

`open.py` hosts, joins or resumes a table. `client.py` answers commands and builds views, with no
I/O, so the simulator runs it too. `runner.py` runs it on trio, and `channel.py` joins that thread
to the front end's. The full screen, plain lines and a `--bot` seat all use that one channel.
"""
