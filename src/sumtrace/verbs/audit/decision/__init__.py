"""Which system should be shipped?"""
