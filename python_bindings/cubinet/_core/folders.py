"""Where the wheel has its files for C++."""

import os

from .errors import PACKAGE_FOLDER


def get_include() -> str:
    """The folder that has `cubinet/cubinet.hpp` and `cubinet/view.h`."""
    return os.path.join(PACKAGE_FOLDER, "include")


def get_cmake_dir() -> str:
    """What `cubinet_DIR` must be for `find_package(cubinet)`."""
    return os.path.join(PACKAGE_FOLDER, "cmake")
