"""What a judge is asked. Each kind of question is one module, which owns its wording, schema, parsing and cost."""
