"""What every stage is handed."""
