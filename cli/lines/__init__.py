"""A seat that is played through lines: JSON for programs, and plain text for people and scripts."""
