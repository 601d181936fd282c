"""What `carl analyze` says of one replay, and the page that shows it."""
