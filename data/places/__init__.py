"""Place names and airport codes. Sending people to the wrong place is far worse than not knowing."""

from data.places.mentions import Mention, scan
from data.places.names import lookup, named, resolve
from data.places.table import Place

__all__ = ["Mention", "Place", "lookup", "named", "resolve", "scan"]
