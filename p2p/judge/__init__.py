"""What a transcript may hold, and the one implementation of its checks. Start at `table`."""
