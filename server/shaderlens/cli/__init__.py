"""The command line. Imports are lazy, because start-up time counts."""
