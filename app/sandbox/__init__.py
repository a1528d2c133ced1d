"""A small embedded server with an invented village. It is as strict with clients as ACE is."""
