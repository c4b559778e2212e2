"""Score each job against labelled documents."""
