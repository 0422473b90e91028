"""Downloads Debian packages for another release or processor, and installs nothing on this computer."""

import hashlib
import os
import shutil

from tests.system.host.tools import call

_KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"


class Apt:
    """A private apt, with its lists in `folder`. It uses the mirror that this computer uses."""

    def __init__(self, folder, release, architecture):
        mirrors = call("apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian").split()
        assert mirrors, "this computer's apt knows no Debian mirror: run `sudo apt-get update`"
        for name in ("lists/partial", "archives/partial", "nothing"):
            (folder / name).mkdir(parents=True)
        (folder / "status").touch()
        (folder / "sources.list").write_text(f"deb [signed-by={_KEYRING}] {mirrors[0]} {release} main\n")
        settings = {
            "APT::Architecture": architecture,
            "APT::Architectures": architecture,
            "APT::Install-Recommends": "false",
            "APT::Sandbox::User": "root",
            "Acquire::Retries": 3,
            "Dir::State": folder,
            "Dir::State::status": folder / "status",
            "Dir::Cache": folder,
            "Dir::Etc::sourcelist": folder / "sources.list",
            "Dir::Etc::sourceparts": folder / "nothing",
            "Dir::Etc::preferencesparts": folder / "nothing",
        }
        self._folder = folder
        self._options = [f"--option={name}={value}" for name, value in settings.items()]
        call("apt-get", *self._options, "update", "--error-on=any")

    def download(self, names, into):
        """Only these packages."""
        into.mkdir(parents=True, exist_ok=True)
        call("apt-get", *self._options, "download", *names, cwd=into)
        return sorted(into.glob("*.deb"))

    def download_with_dependencies(self, names, into):
        call("apt-get", *self._options, "install", "--download-only", "--yes", *names)
        into.mkdir(parents=True)
        return [shutil.copy(deb, into) for deb in sorted((self._folder / "archives").glob("*.deb"))]

    def first_dependency(self, name):
        lines = call("apt-cache", *self._options, "depends", name, env=os.environ | {"LC_ALL": "C"}).splitlines()
        return next(line.split()[-1] for line in lines if "Depends:" in line)


def unpack(debs, into):
    into.mkdir(parents=True, exist_ok=True)
    # base-files goes first: it makes /bin and /lib links into /usr.
    for deb in sorted(debs, key=lambda deb: not os.path.basename(deb).startswith("base-files_")):
        call("dpkg-deb", "--extract", deb, into)


def index(folder):
    """Makes a folder of packages into a repository that apt can install from."""
    entries = [
        f"{call('dpkg-deb', '--field', deb)}Filename: ./{deb.name}\nSize: {deb.stat().st_size}\n"
        f"SHA256: {hashlib.sha256(deb.read_bytes()).hexdigest()}\n"
        for deb in sorted(folder.glob("*.deb"))
    ]
    (folder / "Packages").write_text("\n".join(entries))
