"""Models and services that other people run or publish."""
