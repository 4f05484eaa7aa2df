#!/usr/bin/env python3
"""The `vtbreview` command in a clone. Django's own commands work too."""

from vtbreview.commands import main

if __name__ == "__main__":
    main()
