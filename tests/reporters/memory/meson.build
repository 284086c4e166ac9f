# A program of its own, since it replaces operator new, which would blind the sanitizers.
test('reporter_memory',
     executable('reporter_memory_tests', 'failing_new.cpp', 'sweep_test.cpp',
                dependencies: [suite_dep, icemetrics_rest_dep, icemetrics_prometheus_dep,
                               icemetrics_c_dep, httplib_dep],
                override_options: as_one_file),
     suite: 'matrix', timeout: 120)
