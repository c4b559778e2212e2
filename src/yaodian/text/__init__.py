"""Text to flat arrays with offsets: fold, blank out noise, segment, tag."""
