"""Django: migrations, the ORM, row locks and introspection. The app is in library/."""
import io
import sys
from datetime import datetime, timezone
from decimal import Decimal

import django
from django.conf import settings
from django.core.management import call_command
from django.db import connection, transaction
from django.db.models import Avg, Count, F, OuterRef, Q, Subquery, Sum
from django.db.models.functions import TruncMonth

from tests.clients.steps import ROOT, Check, contains, equal, query, raises

check = Check("django")
sys.path.insert(0, str(ROOT))
settings.configure(
    DATABASES={"default": {"ENGINE": "django.db.backends.postgresql", "NAME": check.database}},
    INSTALLED_APPS=[
        "django.contrib.auth",
        "django.contrib.contenttypes",
        "django.contrib.sessions",
        "library",
    ],
    DEFAULT_AUTO_FIELD="django.db.models.BigAutoField",
    SECRET_KEY="unused",
    USE_TZ=True,
    TIME_ZONE="America/New_York",
)
django.setup()

from django.contrib.auth.models import Group, Permission, User  # noqa: E402
from django.contrib.sessions.backends.db import SessionStore  # noqa: E402
from library.models import Book  # noqa: E402


def manage(*arguments):
    output = io.StringIO()
    call_command(*arguments, stdout=output, no_color=True)
    return output.getvalue()


def titles(books):
    return list(books.order_by("title").values_list("title", flat=True))


def book_columns():
    with connection.cursor() as cursor:
        return [
            column.name
            for column in connection.introspection.get_table_description(cursor, "library_book")
        ]


@check.step
def migrate_built_in_apps():
    manage("migrate", "auth")
    manage("migrate", "sessions")
    equal(Permission.objects.filter(content_type__app_label="auth").count(), 12)


@check.step
def users_groups_and_sessions():
    ann = User.objects.create(username="ann")
    editors, created = Group.objects.get_or_create(name="editors")
    editors.permissions.add(Permission.objects.get(codename="change_user"))
    ann.groups.add(editors)
    equal(
        (created, User.objects.get(username__iexact="ANN").get_all_permissions()),
        (True, {"auth.change_user"}),
    )
    stored = SessionStore()
    stored["cart"] = [1, 2]
    stored.create()
    equal(SessionStore(stored.session_key)["cart"], [1, 2])


@check.step
def failed_migration_changes_nothing():
    manage("migrate", "library", "0001")
    check.sql("INSERT INTO library_book (owner_id, name, price) VALUES (1, 'Old', NULL)")
    with raises("23502"):
        manage("migrate", "library")
    equal(set(book_columns()), {"id", "owner_id", "name", "price", "published", "obsolete"})


@check.step
def later_migration_keeps_rows():
    check.sql("UPDATE library_book SET price = 5")
    manage("migrate", "library")
    equal(
        [(b.id, b.title, str(b.price), b.details) for b in Book.objects.all()],
        [(1, "Old", "5.00", {})],
    )


@check.step
def bulk_create_and_update():
    books = Book.objects.bulk_create(
        [
            Book(
                owner_id=1,
                title=title,
                price=price,
                details=details,
                published=datetime(*day, tzinfo=timezone.utc),
            )
            for title, price, day, details in [
                (
                    "A",
                    10,
                    (2024, 1, 15),
                    {"lang": "en", "size": {"pages": 300}, "tags": ["sea", "war"]},
                ),
                ("B", 20, (2024, 2, 1), {"lang": "fr", "size": {"pages": 90}, "isbn": None}),
                ("C", 30, (2024, 2, 15), {}),
            ]
        ]
    )
    equal([book.id for book in books], [2, 3, 4])
    Book.objects.bulk_create([Book(owner_id=1, title="A", price=99)], ignore_conflicts=True)
    for book in books:
        book.price += Decimal("0.25")
    Book.objects.bulk_update(books, ["price"])
    equal(Book.objects.filter(title="Old").update(price=F("price") * 2), 1)
    equal(
        [str(book.price) for book in Book.objects.order_by("id")],
        ["10.00", "10.25", "20.25", "30.25"],
    )


@check.step
def json_lookups():
    for lookup, expected in [
        (dict(details__lang="en"), ["A"]),
        (dict(details__size__pages__lt=100), ["B"]),
        (dict(details__contains={"tags": ["war"]}), ["A"]),
        (dict(details__has_key="isbn"), ["B"]),
        (dict(details__has_any_keys=["tags", "isbn"]), ["A", "B"]),
        (dict(details__isbn=None), ["B"]),
        (dict(details__tags__0="sea"), ["A"]),
        (dict(details__lang__icontains="F"), ["B"]),
        (dict(details={}), ["C", "Old"]),
    ]:
        equal((lookup, titles(Book.objects.filter(**lookup))), (lookup, expected))


@check.step
def aggregation():
    equal(
        Book.objects.aggregate(
            total=Sum("price"), mean=Avg("price"), dear=Count("id", filter=Q(price__gt=15))
        ),
        {"total": Decimal("70.75"), "mean": Decimal("17.6875"), "dear": 2},
    )
    # Midnight UTC on 1 February is still January in New York.
    months = (
        Book.objects.filter(published__year=2024)
        .values(month=TruncMonth("published"))
        .annotate(n=Count("id"))
    )
    equal([(row["month"].month, row["n"]) for row in months.order_by("month")], [(1, 2), (2, 1)])
    dearest = Book.objects.filter(owner=OuterRef("pk")).order_by("-price").values("title")[:1]
    owner = User.objects.annotate(n=Count("book", distinct=True), dearest=Subquery(dearest)).get(
        n__gt=1
    )
    equal((owner.n, owner.dearest), (4, "C"))
    equal(
        [book.title for book in Book.objects.order_by("owner_id", "price").distinct("owner_id")],
        ["Old"],
    )


@check.step
def iterator_uses_held_cursor():
    equal(
        [book.title for book in Book.objects.order_by("title").iterator(chunk_size=2)],
        ["A", "B", "C", "Old"],
    )


@check.step
def select_for_update():
    with check.connect() as other:
        query(other, "BEGIN; SELECT 1 FROM library_book WHERE title = 'A' FOR UPDATE")
        with transaction.atomic():
            equal(titles(Book.objects.select_for_update(skip_locked=True)), ["B", "C", "Old"])
        with raises("55P03"), transaction.atomic():
            Book.objects.select_related("owner").select_for_update(nowait=True, of=["self"]).get(
                title="A"
            )


@check.step
def nested_atomic():
    with transaction.atomic():
        Book.objects.create(owner_id=1, title="Kept", price=1)
        with raises("23514"), transaction.atomic():
            Book.objects.create(owner_id=1, title="Undone", price=1)
            Book.objects.create(owner_id=1, title="Negative", price=-1)
    equal(titles(Book.objects.filter(price=1)), ["Kept"])


@check.step
def foreign_keys_are_checked_at_commit():
    with transaction.atomic():
        Book.objects.create(owner_id=50, title="Early", price=2)
        User.objects.create(id=50, username="late")
    with raises("23503"), transaction.atomic():
        Book.objects.create(owner_id=51, title="Orphan", price=2)
    equal(titles(Book.objects.filter(price=2)), ["Early"])


@check.step
def inspectdb():
    contains(
        manage("inspectdb", "library_book"),
        "id = models.BigAutoField(primary_key=True)",
        "title = models.CharField(unique=True, max_length=200)",
        "price = models.DecimalField(max_digits=8, decimal_places=2)",
        "details = models.JSONField()",
        "owner = models.ForeignKey('AuthUser'",
    )


@check.step
def flush_restarts_sequences():
    manage("flush", "--no-input")
    equal((Book.objects.count(), User.objects.create(username="first").id), (0, 1))


@check.step
def migrate_backwards():
    manage("migrate", "library", "0001")
    equal(set(book_columns()), {"id", "owner_id", "name", "price", "published", "obsolete"})
    manage("migrate", "library", "zero")
    assert "library_book" not in connection.introspection.table_names(), "the table is still there"


check.main()
