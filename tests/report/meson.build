core_tests += files('filter_test.cpp')
