// By this file, the folder is known as CUDA's, and is left out of an extension's own.
