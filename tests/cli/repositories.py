import subprocess

_SETTINGS = ("user.name=Test", "user.email=test@example.org", "protocol.file.allow=always")


def git(*arguments):
    options = [word for setting in _SETTINGS for word in ("-c", setting)]
    return subprocess.run(["git", *options, *arguments], check=True, capture_output=True).stdout


def commit_all(folder="."):
    git("-C", folder, "init", "-b", "main")
    git("-C", folder, "add", ".")
    git("-C", folder, "commit", "-m", "Save")
