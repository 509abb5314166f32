"""The release number, which every signature carries."""

VERSION = "0.2.0"
__version__ = VERSION
