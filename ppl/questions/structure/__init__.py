"""What the arrows alone can tell."""
