"""What guides feature-space search through a level: the packing plan, the features and the advisors."""
