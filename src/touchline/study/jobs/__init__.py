"""The functions that rules call, in a module for each rule file."""
