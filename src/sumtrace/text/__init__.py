"""Sentences, words, quantities and names. Each rule about text stands here once."""
