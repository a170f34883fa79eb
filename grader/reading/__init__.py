"""What a passage says: text -> lexemes -> sentences -> claims -> the final answer.

Nothing here sees a key. A `Brief` holds all that reading may use.
"""
