"""What reviewers decide: the one thing in a workspace that cannot be rebuilt."""
