"""The ground: settings, clock, database, shipped tables and the types that cross packages."""
