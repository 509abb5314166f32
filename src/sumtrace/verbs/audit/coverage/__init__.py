"""What does a system drop?"""
