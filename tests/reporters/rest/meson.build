test('rest',
     executable('rest_tests',
                files('auth_test.cpp', 'config_test.cpp', 'outage_test.cpp', 'status_test.cpp',
                      'transport_test.cpp'),
                dependencies: [suite_dep, icemetrics_rest_dep,
                               dependency('cpp-httplib', include_type: 'system'),
                               dependency('openssl', include_type: 'system')],
                override_options: as_one_file),
     suite: ['threads'], timeout: 120)
