"""What course systems hand out and take back: downloads and gradebooks."""
