-- Experts give the cells of these samples a pass or a fail, and no points.
CREATE TABLE pass_fail_samples (sample INTEGER NOT NULL);
