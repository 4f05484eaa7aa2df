"""Reading, checking and correcting constituency treebanks. This library imports no Django."""
