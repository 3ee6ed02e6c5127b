"""Record what each action did that a recap would tell."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("events", sa.Column("highlights", sa.Text(), nullable=True))
