"""Reading and writing video and folders of frames."""
