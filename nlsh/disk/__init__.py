"""The only code that changes files: sandbox, executor, trash and journal."""
