"""The release number, which every signature carries."""

VERSION = "0.1.0"
__version__ = VERSION
