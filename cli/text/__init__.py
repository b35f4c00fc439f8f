"""What nodealer says: sentences, rulebooks and their translations."""
