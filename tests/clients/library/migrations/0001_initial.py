from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("auth", "0012_alter_user_first_name_max_length")]
    operations = [
        migrations.CreateModel(
            "Book",
            [
                ("id", models.AutoField(primary_key=True)),
                ("owner", models.ForeignKey("auth.User", on_delete=models.CASCADE)),
                ("name", models.CharField(max_length=50)),
                ("price", models.IntegerField(null=True)),
                ("published", models.DateTimeField(null=True)),
                ("obsolete", models.TextField(null=True)),
            ],
        )
    ]
