"""Give each campaign a revision, by which a process knows whether its copy is current.

Triggers move it for every row of a piece that changes, so that even an edit by hand is seen at once. A later
migration that remakes one of these tables on SQLite must make its triggers again.
"""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

_COUNT = "UPDATE campaigns SET revision = revision + 1 WHERE id = {campaign};"


def upgrade() -> None:
    op.add_column("campaigns", sa.Column("revision", sa.BigInteger(), server_default="0", nullable=False))
    if op.get_bind().dialect.name == "sqlite":
        _count_on_sqlite()
    else:
        _count_on_postgres()


def _count_on_sqlite() -> None:
    for table in ("pieces", "shelves"):
        for change, row in (("insert", "NEW"), ("update", "NEW"), ("delete", "OLD")):
            count = _COUNT.format(campaign=f"{row}.campaign_id")
            op.execute(
                f"CREATE TRIGGER revise_on_{table}_{change} AFTER {change} ON {table} BEGIN {count} END"
            )


def _count_on_postgres() -> None:
    count = _COUNT.format(campaign="coalesce(NEW.campaign_id, OLD.campaign_id)")
    op.execute(
        f"CREATE FUNCTION revise() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN {count} RETURN NULL; END'"
    )
    for table in ("pieces", "shelves"):
        op.execute(
            f"CREATE TRIGGER revise AFTER INSERT OR UPDATE OR DELETE ON {table} "
            "FOR EACH ROW EXECUTE FUNCTION revise()"
        )
