"""What a viewer knows and may do. Every front end draws from this."""
