"""Price history as CSV: read as people and spreadsheets save it, written so that Excel opens it safely."""

from skills.flights.pricefile.amounts import DecimalMark
from skills.flights.pricefile.dates import DateOrder
from skills.flights.pricefile.reading import Hints, read
from skills.flights.pricefile.writing import write

__all__ = ["DateOrder", "DecimalMark", "Hints", "read", "write"]
