"""What `import ppl` offers. Empty, so that the commands can use one module without paying for the rest."""
