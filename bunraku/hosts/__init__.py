"""What people and programs touch: the command line, scripts and pictures."""
