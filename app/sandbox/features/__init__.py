"""What the sandbox does with each kind of client message. `registered.py` lists the modules."""
