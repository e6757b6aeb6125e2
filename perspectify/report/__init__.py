"""What leaves Perspectify: findings in words, the HTML report, and tables to download."""
