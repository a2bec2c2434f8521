#include <gmock/gmock.h>

// SystemC's shared library has a `main` too, so GoogleTest's cannot be left to the linker.
int main(int argc, char** argv) {
    testing::InitGoogleMock(&argc, argv);
    return RUN_ALL_TESTS();
}
