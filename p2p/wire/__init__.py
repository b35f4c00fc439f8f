"""What may cross the wire: its encoding, its limits, and text from strangers."""
