"""What several families of trackers share."""
