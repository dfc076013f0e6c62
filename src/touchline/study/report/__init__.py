"""What the notebooks show, and the site made from them."""
