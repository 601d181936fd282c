"""AI Arena: the entry point of a submission, and building, checking and uploading one."""
