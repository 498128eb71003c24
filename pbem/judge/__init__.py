"""One game's life: creating it, taking orders, resolving turns and exporting the record."""
