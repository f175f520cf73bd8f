"""The claims of the dDTM paper, tested again with `--preset ddtm`."""
