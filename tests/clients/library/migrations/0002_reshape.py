from django.db import migrations, models


class Migration(migrations.Migration):
    """Changes a table that already holds rows, all in one transaction."""

    dependencies = [("library", "0001_initial")]
    operations = [
        migrations.RenameField("Book", "name", "title"),
        migrations.AlterField("Book", "title", models.CharField(max_length=200, unique=True)),
        migrations.AlterField("Book", "price", models.DecimalField(max_digits=8, decimal_places=2)),
        migrations.AlterField("Book", "id", models.BigAutoField(primary_key=True)),
        migrations.AddField("Book", "details", models.JSONField(default=dict)),
        migrations.RemoveField("Book", "obsolete"),
        migrations.AddConstraint(
            "Book", models.CheckConstraint(check=models.Q(price__gte=0), name="price_not_negative")
        ),
        migrations.AddIndex(
            "Book",
            models.Index(
                fields=["-published"],
                condition=models.Q(published__isnull=False),
                name="newest_books",
            ),
        ),
    ]
