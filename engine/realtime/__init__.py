"""Playing in real time: a pure core, and the process, ports and client around it."""
