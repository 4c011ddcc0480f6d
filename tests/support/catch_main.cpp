// Not every package of Catch2 2 has a library.
#define CATCH_CONFIG_MAIN
#include <catch2/catch.hpp>
