"""What single languages need. Each loads its library only when it meets that language."""
