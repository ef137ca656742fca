"""An exam for judges that needs no experts: known faults and harmless changes, planted in copies of good cells."""
