"""What one seat says, and when. It has no socket, file or clock. Start at `machine`."""
