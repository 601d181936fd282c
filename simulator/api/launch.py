"""What runs in place of StarCraft II's executable, with the same arguments."""

import argparse
import asyncio
import json
import sys
from pathlib import Path

from ...common.errors import InputError
from ...common.startup import spare_imports_from_collection
from ...gamedata.patch import Patch
from ...gamedata.patch_files import stored_patch
from .identity import PATCH_FILE
from .server import Server
from .websocket import LOOPBACK, serve_until_quit


def main() -> None:
    spare_imports_from_collection()
    parser = argparse.ArgumentParser(
        description="The CARL simulator, in the place of StarCraft II.", allow_abbrev=False, add_help=False
    )
    parser.add_argument("-listen", default=LOOPBACK)
    parser.add_argument("-port", type=int, required=True)
    parser.add_argument("-dataDir", type=Path, default=_installation())
    arguments, _ = parser.parse_known_args()
    folder = arguments.dataDir
    sys.stderr = sys.stdout  # python-sc2 discards standard error, and with it any notice of compiling or of a fault.
    server = Server(folder / "Maps", [folder / "Replays", Path.home() / "Documents" / "StarCraft II" / "Replays"])
    # The Linux build has it in lower case, and elsewhere the file system does not mind.
    server.maps.game_folder = folder / ("maps" if sys.platform == "linux" else "Maps")
    try:
        server.patch = _installed_patch(folder / PATCH_FILE)
        asyncio.run(serve_until_quit(server, arguments.listen, arguments.port))
    except InputError as error:
        print(f"error: {error}")
        sys.exit(2)
    except KeyboardInterrupt:
        pass


def _installed_patch(file: Path) -> Patch:
    """A folder that the first release made has no such file."""
    try:
        return stored_patch(json.loads(file.read_bytes())["patch"] if file.exists() else None)
    except (OSError, ValueError, LookupError, TypeError) as error:
        raise InputError(f"cannot read {file}; run `carl sim install` again") from error


def _installation() -> Path:
    """The folder above Versions, when this runs from inside one."""
    return next((path.parent for path in Path(sys.argv[0]).absolute().parents if path.name == "Versions"), Path())


if __name__ == "__main__":
    main()
