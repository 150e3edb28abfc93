// Clang's wrapper includes it, whether or not cuRAND is installed.
