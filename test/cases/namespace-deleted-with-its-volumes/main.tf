# Everything was removed.
