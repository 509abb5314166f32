"""What an audit measures beside position. A new measure is a file here and a line in `table`."""
