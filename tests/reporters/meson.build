core_tests += files('reporter_test.cpp')

subdir('registry')
subdir('background')
subdir('rest')
subdir('memory')
subdir('otel')
subdir('prometheus')
