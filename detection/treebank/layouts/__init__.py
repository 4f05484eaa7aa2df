"""How treebank files are laid out."""
