"""Record how to replay an action, where its cards are, and whether its names have ids."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("events", sa.Column("replay", sa.Text(), nullable=True))
    op.add_column("events", sa.Column("cards", sa.Text(), nullable=True))
    op.add_column(
        "events", sa.Column("names_have_ids", sa.Boolean(), nullable=False, server_default=sa.false())
    )
