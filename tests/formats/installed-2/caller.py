# Made by cubinet, which compiles this extension when it is first imported.
import cubinet._installed

cubinet._installed.load(
    __name__,
    {
        "format": 2,
        "sources": ["caller.cubinet/caller.cpp"],
        "include_dirs": [],
        "host_flags": ["-DNDEBUG"],
        "cuda_flags": [],
        "link_flags": ['-L"caller.cubinet/lib"', "-lanswer"],
    },
)
