# Compiled with the topics of explain/.
support_tests = files('printable_test.cpp')
