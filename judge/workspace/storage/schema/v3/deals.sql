-- Cells and pairs that a lead took back from the experts' queues. Their codes stay valid, since a sheet may be out.
CREATE TABLE withdrawn_codes (code VARCHAR NOT NULL, created_at TIMESTAMP NOT NULL);
