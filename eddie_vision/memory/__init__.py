"""What Eddie was taught, and the object map."""
