"""Where the TOML files of the layers lie, with what reads them."""

from pathlib import Path

from ..common.toml_files import by_key as by_key
from ..common.toml_files import reading as reading
from ..common.toml_files import settings_in as settings_in
from ..common.toml_files import text_of as text_of

DATA = Path(__file__).with_name("data")
