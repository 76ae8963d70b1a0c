"""Files that hold one article each. A reader, and its library, load only when a file needs them."""
