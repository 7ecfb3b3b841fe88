"""Stand-ins for the boat, which the stack meets only through its public interfaces."""
