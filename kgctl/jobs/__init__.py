"""The jobs that the command line, the web page and `import kgctl` share."""
