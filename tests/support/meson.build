core_tests += files('printable_test.cpp')
