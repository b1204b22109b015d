"""`shaderlens-glslang`: glslang's flags, log and exit statuses, on our pipeline."""
