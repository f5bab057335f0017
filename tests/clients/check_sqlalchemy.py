"""SQLAlchemy over psycopg2: ORM, relationships, upsert and reflection."""
from decimal import Decimal
from typing import Any

import sqlalchemy as sa
from sqlalchemy import orm
from sqlalchemy.dialects.postgresql import ARRAY, JSONB, insert

from tests.clients.steps import Check, equal, raises

check = Check("sqlalchemy")
engine = sa.create_engine(
    f"postgresql+psycopg2:///{check.database}", future=True, pool_pre_ping=True
)
Session = orm.sessionmaker(engine, future=True)
Base: Any = orm.declarative_base()


class Author(Base):
    __tablename__ = "authors"
    __table_args__ = {"comment": "Writers"}
    id = sa.Column(sa.BigInteger, sa.Identity(start=10), primary_key=True)
    name = sa.Column(sa.String(50), nullable=False, unique=True)
    version = sa.Column(sa.Integer, nullable=False)
    books = orm.relationship(
        "Book", back_populates="author", order_by="Book.title", passive_deletes="all"
    )
    __mapper_args__ = {"version_id_col": version}


class Book(Base):
    __tablename__ = "books"
    id = sa.Column(sa.Integer, primary_key=True)
    author_id = sa.Column(
        sa.ForeignKey("authors.id", ondelete="CASCADE"), nullable=False, index=True
    )
    sequel_of = sa.Column(sa.ForeignKey("books.id"))
    title = sa.Column(sa.Text, nullable=False, unique=True)
    price = sa.Column(sa.Numeric(8, 2), sa.CheckConstraint("price >= 0", name="price_not_negative"))
    state = sa.Column(sa.Enum("draft", "sold", name="book_state"), server_default="draft")
    tags = sa.Column(ARRAY(sa.Text))
    details = sa.Column(JSONB)
    author = orm.relationship(Author, back_populates="books")


def titles(*conditions):
    with Session() as db:
        return db.scalars(sa.select(Book.title).where(*conditions).order_by(Book.title)).all()


@check.step
def create_all_twice():
    Base.metadata.create_all(engine)
    Base.metadata.create_all(engine)
    equal(sorted(sa.inspect(engine).get_table_names()), ["authors", "books"])


@check.step
def insert_object_graph():
    with Session.begin() as db:
        ann = Author(
            name="Ann",
            books=[
                Book(
                    title="A",
                    price=Decimal("10.50"),
                    tags=["sea", "war"],
                    details={"pages": 300, "lang": "en"},
                ),
                Book(title="B", price=4, tags=["war"], details={"pages": 90}, sequel_of=1),
            ],
        )
        bob = Author(name="Bob", books=[Book(title="C", price=7, state="sold", sequel_of=2)])
        db.add_all([ann, bob, Author(name="Cy")])
        db.flush()
        equal((ann.id, bob.id, ann.books[0].state), (10, 11, "draft"))


@check.step
def relationship_loading():
    for strategy in (orm.lazyload, orm.joinedload, orm.selectinload, orm.subqueryload):
        with Session() as db:
            authors = db.scalars(
                sa.select(Author).options(strategy(Author.books)).order_by(Author.name).limit(3)
            )
            equal(
                {a.name: [b.title for b in a.books] for a in authors.unique()},
                {"Ann": ["A", "B"], "Bob": ["C"], "Cy": []},
            )


@check.step
def array_json_and_exists_filters():
    equal(titles(Book.tags.any("sea")), ["A"])
    equal(titles(Book.tags.overlap(["war", "x"])), ["A", "B"])
    equal(titles(Book.details["pages"].astext.cast(sa.Integer) < 100), ["B"])
    equal(titles(Book.details.contains({"lang": "en"})), ["A"])
    equal(titles(Book.author.has(Author.name.ilike("b%"))), ["C"])


@check.step
def window_lateral_and_recursive_queries():
    with Session() as db:
        running = sa.select(sa.func.sum(Book.price).over(order_by=Book.title)).order_by(Book.title)
        equal([str(total) for total in db.scalars(running)], ["10.50", "14.50", "21.50"])
        cheapest = (
            sa.select(Book.title)
            .where(Book.author_id == Author.id)
            .order_by(Book.price)
            .limit(1)
            .lateral()
        )
        equal(
            db.execute(
                sa.select(Author.name, cheapest.c.title)
                .outerjoin(cheapest, sa.true())
                .order_by(Author.name)
            ).all(),
            [("Ann", "B"), ("Bob", "C"), ("Cy", None)],
        )
        series = sa.select(Book.id).where(Book.title == "B").cte(recursive=True)
        series = series.union_all(sa.select(Book.id).where(Book.sequel_of == series.c.id))
        equal(titles(Book.id.in_(sa.select(series.c.id))), ["B", "C"])


@check.step
def upsert():
    new = insert(Book).values(
        [dict(title="A", price=1, author_id=10), dict(title="D", price=2, author_id=10)]
    )
    merged = new.on_conflict_do_update(
        index_elements=["title"], set_={"price": Book.price + new.excluded.price}
    )
    with engine.begin() as db:
        equal(
            sorted(db.execute(merged.returning(Book.title, Book.price))),
            [("A", Decimal("11.50")), ("D", 2)],
        )
        equal(db.execute(new.on_conflict_do_nothing(constraint="books_title_key")).rowcount, 0)


@check.step
def upsert_tells_insert_from_update_by_xmax():
    new = insert(Author).values(name="Di", version=1)
    merged = new.on_conflict_do_update(index_elements=["name"], set_={"version": 2})
    for inserted in (True, False):
        with engine.begin() as db:
            equal(db.scalar(merged.returning(sa.literal_column("xmax = 0"))), inserted)


@check.step
def optimistic_locking_sees_row_counts():
    with Session() as db:
        cy = db.scalar(sa.select(Author).filter_by(name="Cy"))
        equal(check.sql("UPDATE authors SET version = version + 1 WHERE name = 'Cy'"), 1)
        cy.name = "Cyril"
        try:
            db.commit()
        except orm.exc.StaleDataError:
            return
    raise AssertionError("a stale update was accepted")


@check.step
def savepoint_and_cascading_delete():
    with Session.begin() as db:
        with raises("23514"), db.begin_nested():
            db.add(Book(title="E", price=-1, author_id=10))
        db.delete(db.get(Author, 11))
    equal(titles(Book.title.in_(["B", "C", "E"])), ["B"])


@check.step
def reflection():
    inspector = sa.inspect(engine)
    columns = {column["name"]: column for column in inspector.get_columns("books")}
    equal(
        [column["type"].compile(engine.dialect) for column in columns.values()],
        ["INTEGER", "BIGINT", "INTEGER", "TEXT", "NUMERIC(8, 2)", "book_state", "TEXT[]", "JSONB"],
    )
    equal(columns["id"]["default"], "nextval('books_id_seq'::regclass)")
    equal(columns["state"]["type"].enums, ["draft", "sold"])
    equal(inspector.get_columns("authors")[0]["identity"]["start"], 10)
    equal(inspector.get_pk_constraint("books")["constrained_columns"], ["id"])
    equal(
        [(key["referred_table"], key["options"]) for key in inspector.get_foreign_keys("books")],
        [("authors", {"ondelete": "CASCADE"}), ("books", {})],
    )
    equal(
        [(index["column_names"], index["unique"]) for index in inspector.get_indexes("books")],
        [(["title"], True), (["author_id"], False)],
    )
    equal(
        [unique["name"] for unique in inspector.get_unique_constraints("authors")],
        ["authors_name_key"],
    )
    equal(
        [c["sqltext"] for c in inspector.get_check_constraints("books")], ["price >= (0)::numeric"]
    )
    equal(inspector.get_table_comment("authors"), {"text": "Writers"})


@check.step
def drop_all():
    Base.metadata.drop_all(engine)
    inspector = sa.inspect(engine)
    equal(
        (inspector.get_table_names(), inspector.get_enums(), inspector.get_sequence_names()),
        ([], [], []),
    )


check.main()
