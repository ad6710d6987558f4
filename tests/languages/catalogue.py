"""Brings the catalogues up to date with the source, and compiles them. `make messages` runs this."""

import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
SOURCES = ("dashboard", "runtime", "sessions_app", "templates")
CHINESE = Path("dashboard/locale/zh_Hans/LC_MESSAGES/django.po")


def extract(root):
    others = [f"--ignore={each.name}/*" for each in root.iterdir() if each.is_dir() and each.name not in SOURCES]
    options = ["--all", "--add-location=file", "--no-wrap", "--no-obsolete", "--verbosity=0", *others]
    subprocess.run([sys.executable, "manage.py", "makemessages", *options], cwd=root, check=True)


def compile_to(target, source):
    """Leaves out what is untranslated or marked fuzzy, and refuses a placeholder that differs."""
    subprocess.run(["msgfmt", "--check-format", "--output-file", target, source], check=True)


def unfinished(source):
    """The entries that are untranslated or marked fuzzy."""
    commands = (["msgattrib", "--no-wrap", kind, source] for kind in ("--untranslated", "--only-fuzzy"))
    printed = "".join(subprocess.check_output(command, text=True) for command in commands)
    return [line for line in printed.splitlines() if line.startswith("msgid ") and line != 'msgid ""']


if __name__ == "__main__":
    extract(ROOT)
    for source in ROOT.glob("dashboard/locale/*/LC_MESSAGES/django.po"):
        compile_to(source.with_suffix(".mo"), source)
        print(f"{source.relative_to(ROOT)}: {len(left := unfinished(source))} to translate", *left, sep="\n")
