// In place of support.cpp, for an ordinary library.
extern "C" {
void* __dso_handle = &__dso_handle;
}
