"""Alembic's scripts. `bot.storage.schema.migrate` runs them; `python -m migrations` drafts a new one."""
