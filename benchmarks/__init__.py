"""Times Cutline beside its peers, on simulated predictions. `make bench` runs it all."""
