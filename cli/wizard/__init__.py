"""`mentalpoker new`: writes a game file from the user's answers.

Start with `interview`. The questions are in `dealing`, `betting` and `cards`, and each of them
edits the XML in a `draft`.
"""
