"""Reading for meaning: does one text entail another, or contradict it?"""
