"""Where maps come from: files of each format, and the generator."""
