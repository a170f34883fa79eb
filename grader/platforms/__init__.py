"""Files that learning platforms take: grades to upload, question banks and autograders."""
