httplib_dep = dependency('cpp-httplib', include_type: 'system')

system_clock_now = '_ZNSt6chrono3_V212system_clock3nowEv' # in libstdc++

rest_tests = executable(
    'rest_tests',
    files('auth_test.cpp', 'config_test.cpp', 'outage_test.cpp', 'status_test.cpp',
          'transport_test.cpp'),
    dependencies: [suite_dep, icemetrics_rest_dep, httplib_dep,
                   dependency('openssl', include_type: 'system')],
    cpp_args: f'-DSYSTEM_CLOCK_NOW="@system_clock_now@"',
    link_args: f'-Wl,--wrap=@system_clock_now@',
    override_options: as_one_file)
test('rest', rest_tests, suite: ['threads'], timeout: 120)

# The oldest that conda-forge has of those supported, and Ubuntu 22.04's.
foreach version : ['7.68', '7.81']
  test('rest_on_libcurl_' + version, find_program('with_libcurl'), args: [version, rest_tests],
       suite: 'matrix', timeout: 300)
endforeach
