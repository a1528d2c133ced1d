"""The embedded stand-in server: an invented village, served as strictly as ACE serves Dereth."""
