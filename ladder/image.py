"""What a bot can import on the ladder: the image aiarena-docker-base at bot-v0.9.0, by its lock file."""

import sys

PYTHON = (3, 12)

# By the names that are imported, which are not always those of the distributions.
PACKAGES = frozenset(
    """
    PIL _yaml absl aiohappyeyeballs aiohttp aiohttp_jinja2 aiosignal annotated_types astunparse attr attrs certifi
    charset_normalizer clang clonevirtualenv cloudpickle contourpy cv2 cycler dateutil distlib distutils
    farama_notifications filelock flatbuffers fontTools frozenlist fsspec functorch future gast google greenlet grpc
    gym gym_notices gymnasium h5py idna imageio imutils jinja2 joblib keras kiwisolver lazy_loader loguru markdown
    markdown_it markupsafe matplotlib mdurl ml_dtypes more_itertools mpl_toolkits mpmath mpyq multidict namex networkx
    numpy opt_einsum optree packaging pandas past pasta pip pipenv pkg_resources platformdirs portpicker propcache
    psutil pydantic pydantic_core pygame pyglet pygments pylab pyparsing python_discovery python_utils pytorch_ranger
    pytz requests rich river s2clientprotocol sc2 scipy setuptools six skimage sklearn sqlalchemy stable_baselines3
    sympy tensorboard tensorboard_data_server tensorflow termcolor threadpoolctl tifffile torch torch_optimizer
    torchgen torchvision tqdm typing_extensions typing_inspection tzdata urllib3 uvloop virtualenv websockets werkzeug
    wheel wrapt yaml yarl
    """.split()  # noqa: SIM905
)

REMOVED_FROM_PYTHON = frozenset({"asynchat", "asyncore", "imp", "smtpd"})
ONLY_ON_WINDOWS = frozenset({"_msi", "_overlapped", "_winapi", "msilib", "msvcrt", "nt", "winreg", "winsound"})

IMPORTABLE = (PACKAGES | sys.stdlib_module_names | {"__main__"}) - REMOVED_FROM_PYTHON - ONLY_ON_WINDOWS

EXTENSION_SUFFIXES = (".cpython-312-x86_64-linux-gnu.so", ".abi3.so", ".so")
"""Of the compiled modules that its Python loads."""
