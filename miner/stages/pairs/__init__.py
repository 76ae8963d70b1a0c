"""Related documents."""
