# Needs only the standard library, so it also runs cross-compiled and without exceptions.
core_tests = files('commit_test.cpp', 'counter_test.cpp', 'events_test.cpp', 'filter_test.cpp',
                   'reporter_test.cpp', 'scan_test.cpp', 'threads_test.cpp', 'to_json_test.cpp')

test('core',
     executable('core_tests', core_tests, dependencies: [suite_dep, icemetrics_dep],
                override_options: as_one_file),
     suite: 'threads', timeout: 300)
