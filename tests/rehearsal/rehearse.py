"""Run the full study at a small size, in a fresh clone, against a server on loopback. See docs/cluster.md.

Other arguments, such as --cores 2, --dry-run or a target, go to Snakemake.
"""

import argparse
import io
import json
import os
import subprocess
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))

import pyzipper
import yaml
from loopback import Server, listening, sha256
from mirror import route

from touchline.core.download import MIRROR
from touchline.core.files import atomic
from touchline.core.networks import KINETICS
from touchline.core.sealed_zips import PASSWORD
from touchline.datasets.fetch import TRACKING_REPOSITORY
from touchline.datasets.fetch_fouls import LABELS_REPOSITORY, MVFOUL_REPOSITORY, VIDEOS_REPOSITORY
from touchline.datasets.hub import REVISIONS
from touchline.study.plan.config import merged, read_yaml
from touchline.synthetic.fouls import render_match, render_mvfoul
from touchline.synthetic.tracking import render_mot, render_otb
from touchline.trackers.parts.nanonet import ADDRESS, CHECKSUMS

ROOT = Path(__file__).resolve().parents[2]
STUDY = read_yaml(Path(__file__).with_name("rehearsal.yaml"))
ACTIONS = {"train": 8, "valid": 4, "test": 8, "challenge": 2}
SECRET, TOKEN = "a made-up password", "hf_made_up"


def zipped(folder, password=None):
    buffer = io.BytesIO()
    with pyzipper.AESZipFile(
        buffer, "w", pyzipper.ZIP_DEFLATED, encryption=password and pyzipper.WZ_AES
    ) as bundle:
        bundle.setpassword(password and password.encode())
        for path in filter(Path.is_file, sorted(folder.rglob("*"))):
            bundle.write(path, path.relative_to(folder))
    return buffer.getvalue()


def render(published):
    with atomic(published) as folder:
        clips = {name: STUDY["datasets"][name]["clips"] for name in ("otb", "soccer")}
        render_otb(folder=folder / "otb/OTB2015", names=clips["otb"], frames=30, seed=0)
        render_mot(folder=folder / "soccer/test", names=clips["soccer"], frames=101, seed=0)
        render_mvfoul(folder=folder / "mvfoul", actions=ACTIONS, seed=0, size=(100, 56))
        render_match(folder=folder / "games", seed=0)
        (folder / "mvfoul/challenge/annotations.json").unlink()  # Its labels are withheld.
        for name in clips:
            (folder / f"{name}.zip").write_bytes(zipped(folder / name))
        for split in ACTIONS:
            (folder / f"{split}.zip").write_bytes(zipped(folder / "mvfoul" / split, SECRET))


def publish(server, folder):
    def add(repository, name, path):
        server.datasets[repository, REVISIONS.get(repository, "videos-224p"), name] = path.read_bytes()

    server.files["/otb.zip"] = (folder / "otb.zip").read_bytes()
    add(TRACKING_REPOSITORY, "test.zip", folder / "soccer.zip")
    for split in ACTIONS:
        add(MVFOUL_REPOSITORY, f"{split}.zip", folder / f"{split}.zip")
    games = {path.relative_to(folder / "games").as_posix(): path for path in folder.glob("games/*/*/*/*")}
    for name, path in games.items():
        add(VIDEOS_REPOSITORY if path.suffix == ".mkv" else LABELS_REPOSITORY, name, path)
    listing = [
        {"type": "file", "path": name, "size": 0, "oid": "0"} for name in games if name.endswith(".json")
    ]
    tree = f"/api/datasets/{LABELS_REPOSITORY}/tree/{REVISIONS[LABELS_REPOSITORY]}"
    server.files[tree] = json.dumps(listing).encode()
    server.token, server.gated = TOKEN, {VIDEOS_REPOSITORY}


def provide_networks(torch_home):
    """The Hub's go to its cache, since the jobs will see only our server."""
    import torch
    from torchvision.models import get_model

    from touchline.fouls.model.encoders import make_encoder
    from touchline.fouls.settings import Settings
    from touchline.trackers.player_aware.weights import weights_file

    weights_file("timm/vgg16.tv_in1k")
    for name in ("timm/resnet18.a1_in1k", "timm/resnet50.a1_in1k", "microsoft/xclip-base-patch32"):
        make_encoder(Settings(encoder=name))
    for name, url in KINETICS.items():
        torch.manual_seed(0)
        with atomic(torch_home / "hub/checkpoints" / url.rpartition("/")[2]) as path:
            torch.save(get_model(name).state_dict(), path)


def main():
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--gpu", action="store_true", help="train on a GPU, as the full study does")
    parser.add_argument("--videos", action="store_true", help="also fetch and cut the gated match videos")
    parser.add_argument("--nanotrack", type=Path, help="a folder of its weights, in place of their download")
    parser.add_argument("--no-networks", action="store_true", help="for targets that need none")
    args, options = parser.parse_known_args()
    folder, server = args.folder.resolve(), Server()
    clone, published, port = folder / "clone", folder / "published", folder / "port"
    if not clone.exists():
        subprocess.run(["git", "clone", "--quiet", ROOT, clone], check=True)
    if not published.exists():
        render(published)
    if not (args.no_networks or {"--dry-run", "-n"} & set(options) or (folder / "torch").exists()):
        with atomic(folder / "torch") as torch_home:
            provide_networks(torch_home)

    # The same port again, since OTB's address is part of the record of its download.
    with (
        listening(server, int(port.read_text()) if port.exists() else 0) as server.url,
        listening(server) as server.storage_url,
    ):
        port.write_text(server.url.rpartition(":")[2])
        publish(server, published)
        otb = {"url": f"{server.url}/otb.zip", "sha256": sha256(server.files["/otb.zip"])}
        study = STUDY | {"datasets": dict(STUDY["datasets"])}
        study["datasets"]["otb"] = study["datasets"]["otb"] | {"make": {"settings": otb}}
        study["fouls"] = merged(study["fouls"], {"gpu": args.gpu, "games": {"cut": args.videos}})
        (clone / "config/rehearsal.yaml").write_text(yaml.safe_dump(study, sort_keys=False))
        environment = os.environ | {
            "HF_ENDPOINT": server.url,
            "HF_TOKEN": TOKEN if args.videos else "hf_without_access",
            PASSWORD: SECRET,
            "TORCH_HOME": str(folder / "torch"),
            "no_proxy": f"127.0.0.1,{os.getenv('no_proxy', '')}",
        }
        if args.nanotrack:
            server.files |= {route(ADDRESS.format(name)): args.nanotrack / name for name in CHECKSUMS}
            environment[MIRROR] = server.url
        command = [sys.executable, "-m", "snakemake", *options, "--config", "study=rehearsal"]
        sys.exit(subprocess.run(command, cwd=clone, env=environment).returncode)


if __name__ == "__main__":
    main()
