"""The guest's kernel, and the module that gives it a Pi's I²C bus and pins."""

import shutil
import tempfile
from pathlib import Path

from tests.system.host import debian
from tests.system.host.tools import INSIDE, cached, call

RELEASE = "bookworm"  # Linux 6.1, which the module is written for
_TO_MOUNT_THE_ROOT = ("virtio_mmio", "virtio_blk", "crc32c_generic", "ext4")


def kernel():
    """A folder with `vmlinuz`, `initrd`, and in `tree` the modules and the headers."""
    return cached("kernel", [Path(__file__)], _fetch)


def parts_module():
    def build(folder):
        shutil.copy(INSIDE / "pi_parts.c", folder)
        (folder / "Kbuild").write_text("obj-m := pi_parts.o\n")
        (headers,) = (tree / "usr/src").glob("linux-headers-*-arm64")
        (common,) = (tree / "usr/src").glob("linux-headers-*-common")
        cross = ["ARCH=arm64", "CROSS_COMPILE=aarch64-linux-gnu-", "CC=aarch64-linux-gnu-gcc"]
        call("make", "-C", headers, "-f", common / "Makefile", f"M={folder}", *cross, "modules")

    tree = kernel() / "tree"
    return cached("module", [str(tree), INSIDE / "pi_parts.c"], build) / "pi_parts.ko"


def _fetch(folder):
    tree = folder / "tree"
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        arm = debian.Apt(scratch / "arm", RELEASE, "arm64")
        version = arm.first_dependency("linux-image-arm64").removeprefix("linux-image-")
        headers = [f"linux-headers-{version}", f"linux-headers-{version.removesuffix('arm64')}common"]
        arm.download([f"linux-image-{version}", *headers, "busybox-static"], scratch / "debs")
        native = debian.Apt(scratch / "native", RELEASE, call("dpkg", "--print-architecture").strip())
        debian.unpack(native.download(["linux-kbuild-6.1"], scratch / "debs"), tree)
        call("depmod", "--basedir", tree, version)
        shutil.copy(tree / f"boot/vmlinuz-{version}", folder / "vmlinuz")
        _make_initrd(tree, version, scratch / "initrd", folder / "initrd")


def _make_initrd(tree, version, staging, archive):
    (staging / "root").mkdir(parents=True)
    (staging / "dev").mkdir()
    shutil.copy(tree / "bin/busybox", staging)
    needed = call("modprobe", "-C", "/dev/null", "-d", tree, "-S", version, "--show-depends", "-a", *_TO_MOUNT_THE_ROOT)
    modules = dict.fromkeys(Path(line.split()[1]) for line in needed.splitlines() if line.startswith("insmod"))
    for module in modules:
        shutil.copy(module, staging)
    script = [
        "#!/busybox sh",
        *(f"/busybox insmod /{module.name}" for module in modules),
        "/busybox mount -t devtmpfs dev /dev",
        "/busybox mount -t ext4 -o noatime /dev/vda /root",
        "/busybox mount -o move /dev /root/dev",
        'exec /busybox switch_root /root "${start:-/sbin/init}"',
    ]
    (staging / "init").write_text("\n".join(script) + "\n")
    (staging / "init").chmod(0o755)
    names = "\n".join(path.name for path in staging.iterdir())
    call("cpio", "--create", "--format=newc", "--owner=0:0", "-O", archive, input=names, cwd=staging)
