from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("sessions_app", "0014_raw_by_task")]

    operations = [
        migrations.CreateModel(
            name="SecretMark",
            fields=[("mark", models.CharField(max_length=64, primary_key=True, serialize=False))],
        ),
    ]
