"""The gradebook's contents, its SQLite file and its backups."""
