"""The group, commitments, locked cards, proofs and signatures. It knows nothing of games or tables."""
