"""Packs built binaries into the files of a release. It builds nothing and publishes nothing."""

import argparse
import hashlib
import json
import re
import shutil
import string
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PACKAGE = json.loads((ROOT / "packaging/npm/package.json").read_text())
VERSION = re.findall(r'^version = "(.*)"', (ROOT / "Cargo.toml").read_text(), re.MULTILINE)[0]
LICENCES = [ROOT / "LICENSE", *ROOT.glob("public/fonts/*-LICENSE.txt")]


@dataclass(frozen=True)
class Platform:
    target: str
    # As Node.js names them.
    os: str
    cpu: str

    @property
    def folder(self) -> str:
        """It holds no version, since winget keeps it in the path that hooks call."""
        return f"relay-{self.target}"

    @property
    def archive(self) -> str:
        return self.folder + (".zip" if self.os == "win32" else ".tar.gz")

    @property
    def program(self) -> str:
        return "relay.exe" if self.os == "win32" else "relay"

    @property
    def npm_name(self) -> str:
        return f"{PACKAGE['name']}-{self.os}-{self.cpu}"


PLATFORMS = {
    platform.target: platform
    for platform in [
        Platform("x86_64-pc-windows-gnu", "win32", "x64"),
        Platform("aarch64-apple-darwin", "darwin", "arm64"),
        Platform("x86_64-apple-darwin", "darwin", "x64"),
        Platform("aarch64-unknown-linux-gnu", "linux", "arm64"),
        Platform("x86_64-unknown-linux-gnu", "linux", "x64"),
    ]
}


class Template(string.Template):
    delimiter = "@"


def sha256(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()


def write(file: Path, text: str) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(text.encode())


def write_archive(dist: Path, platform: Platform, binary: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, platform.folder)
        shutil.copytree(ROOT / "docs", folder / "docs")
        for file in [*LICENCES, *ROOT.glob("README*.md"), ROOT / "CHANGELOG.md"]:
            shutil.copy(file, folder)
        Path(shutil.copy(binary, folder / platform.program)).chmod(0o755)
        if platform.os == "win32":
            shutil.copy(ROOT / "scripts/install-skill.ps1", folder)
            shutil.make_archive(str(dist / platform.folder), "zip", scratch, platform.folder)
        else:
            dist.mkdir(parents=True, exist_ok=True)
            with tarfile.open(dist / platform.archive, "w:gz", compresslevel=6) as archive:
                archive.add(folder, platform.folder)
    write(dist / f"{platform.archive}.sha256", f"{sha256(dist / platform.archive)}  {platform.archive}\n")


def binary_in(dist: Path, platform: Platform) -> bytes:
    member = f"{platform.folder}/{platform.program}"
    if platform.os == "win32":
        with zipfile.ZipFile(dist / platform.archive) as archive:
            return archive.read(member)
    with tarfile.open(dist / platform.archive) as archive:
        return archive.extractfile(member).read()


def write_installers(dist: Path, url: str) -> None:
    shell = (ROOT / "scripts/install.sh").read_text("utf-8")
    write(dist / "install.sh", shell.replace("release_url=''", f"release_url='{url}'"))
    powershell = (ROOT / "scripts/install.ps1").read_text("utf-8-sig").replace("$releaseUrl = ''", f"$releaseUrl = '{url}'")
    write(dist / "install.ps1", powershell.encode("ascii", "backslashreplace").decode())


def npm_pack(dist: Path, fields: dict[str, object], programs: dict[str, bytes]) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        write(Path(scratch, "package.json"), json.dumps(fields, indent=2) + "\n")
        for file in [*LICENCES, ROOT / "README.md"]:
            shutil.copy(file, scratch)
        for name, content in programs.items():
            Path(scratch, name).write_bytes(content)
            Path(scratch, name).chmod(0o755)
        (dist / "npm").mkdir(exist_ok=True)
        pack = [shutil.which("npm") or "npm", "pack", "--loglevel=error", "--pack-destination", str(dist.resolve() / "npm")]
        subprocess.run(pack, cwd=scratch, check=True, stdout=subprocess.DEVNULL)


def write_npm_packages(dist: Path, platforms: list[Platform], homepage: str) -> None:
    shared = {"version": VERSION, "license": PACKAGE["license"], "repository": {"type": "git", "url": f"git+{homepage}.git"}}
    for platform in platforms:
        fields = {
            "name": platform.npm_name,
            "description": f"The binary of {PACKAGE['name']} for {platform.target}",
            "os": [platform.os],
            "cpu": [platform.cpu, "arm64"] if platform.os == "win32" else [platform.cpu],
            # Yarn would otherwise keep it in a zip, where it cannot run.
            "preferUnplugged": True,
        } | ({"libc": ["glibc"]} if platform.os == "linux" else {})
        npm_pack(dist, fields | shared, {platform.program: binary_in(dist, platform)})
    binaries = {"optionalDependencies": {platform.npm_name: VERSION for platform in platforms}}
    npm_pack(dist, PACKAGE | shared | binaries, {"relay.mjs": (ROOT / "packaging/npm/relay.mjs").read_bytes()})


def write_manifests(dist: Path, url: str, homepage: str, owner: str) -> None:
    name, winget_id = PACKAGE["name"], f"{owner}.Relay"
    values = {
        "class_name": name.title().replace("-", ""),
        "description": PACKAGE["description"],
        "homepage": homepage,
        "owner": owner,
        "version": VERSION,
        "winget_id": winget_id,
    }
    for platform in PLATFORMS.values():
        facts = {"url": f"{url}/{platform.archive}", "sha256": sha256(dist / platform.archive), "folder": platform.folder}
        values |= {f"{platform.os}_{platform.cpu}_{fact}": value for fact, value in facts.items()}
    for template in (ROOT / "packaging/manifests").iterdir():
        manager, ending = template.name.split(".", 1)
        file = dist / manager / f"{winget_id if manager == 'winget' else name}.{ending}"
        write(file, Template(template.read_text()).substitute(values))


def assemble(dist: Path, repository: str, url: str | None = None) -> None:
    homepage = f"https://github.com/{repository}"
    url = url or f"{homepage}/releases/download/v{VERSION}"
    present = [platform for platform in PLATFORMS.values() if (dist / platform.archive).exists()]
    if not present:
        sys.exit(f"There is no archive in {dist}. Run scripts/package.sh first.")
    write_installers(dist, url)
    write_npm_packages(dist, present, homepage)
    if len(present) == len(PLATFORMS):
        write_manifests(dist, url, homepage, repository.split("/")[0])
    else:
        print("No manifests were written, since they need the archives of every platform.", file=sys.stderr)


def notes(tag: str) -> str:
    if tag != f"v{VERSION}":
        sys.exit(f"The tag is {tag}, but Cargo.toml has version {VERSION}.")
    for section in (ROOT / "CHANGELOG.md").read_text("utf-8").split("\n## "):
        heading, _, text = section.partition("\n")
        if heading == VERSION:
            return text.strip()
    sys.exit(f"CHANGELOG.md has no section for {VERSION}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dist", type=Path, default=ROOT / "dist", help="the folder of the release")
    commands = parser.add_subparsers(dest="command", required=True)
    command = commands.add_parser("archive", help="pack one binary, with its checksum")
    command.add_argument("target", choices=PLATFORMS)
    command.add_argument("binary", type=Path)
    command = commands.add_parser("assemble", help="make the installers, npm packages and manifests for the archives")
    command.add_argument("repository", help="OWNER/NAME on GitHub")
    command.add_argument("--url", help="where the archives will be, if not in that repository's release")
    commands.add_parser("notes", help="check a tag and print its part of the changelog").add_argument("tag")
    commands.add_parser("targets", help="list the targets of a release")
    arguments = parser.parse_args()
    if arguments.command == "archive":
        write_archive(arguments.dist, PLATFORMS[arguments.target], arguments.binary)
    elif arguments.command == "assemble":
        assemble(arguments.dist, arguments.repository, arguments.url)
    elif arguments.command == "notes":
        print(notes(arguments.tag))
    else:
        print(*PLATFORMS)


if __name__ == "__main__":
    main()
