"""Does a system favour a position?"""
