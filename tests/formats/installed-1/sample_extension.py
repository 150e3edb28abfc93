# Made by cubinet, which compiles this extension when it is first imported.
import cubinet._installed

cubinet._installed.load(
    __name__,
    {
        "format": 1,
        "sources": ["sample_extension.cubinet/sample.cu"],
        "include_dirs": [],
        "host_flags": ["-DNDEBUG"],
        "cuda_flags": ["-DEXTRA=2", '-I"sample_extension.cubinet/include"'],
    },
)
