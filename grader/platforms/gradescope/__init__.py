"""An autograder for Gradescope: the zip to upload, and the program that runs inside it."""
