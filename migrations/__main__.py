"""Draft a revision from what has changed in the models: `python -m migrations "Add notes to macros"`."""

from argparse import ArgumentParser
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.script import ScriptDirectory
from sqlalchemy import create_engine


def draft(message: str) -> None:
    config = Config()
    config.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    number = int(ScriptDirectory.from_config(config).get_current_head() or 0) + 1
    with create_engine("sqlite://").begin() as connection:
        config.attributes["connection"] = connection
        command.upgrade(config, "head")
        command.revision(config, message, autogenerate=True, rev_id=f"{number:04}")


if __name__ == "__main__":
    parser = ArgumentParser(prog="python -m migrations", description=__doc__)
    parser.add_argument("message")
    draft(parser.parse_args().message)
