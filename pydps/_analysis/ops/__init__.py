"""What is known of single ops. Each list holds what is safe; all else gets the careful answer."""
