plugin_code = static_library('plugin_code', 'plugin.cpp', dependencies: icemetrics_dep, pic: true,
                             gnu_symbol_visibility: 'inlineshidden')
first_plugin = shared_module('first_plugin', link_whole: plugin_code)
second_plugin = shared_module('second_plugin', link_whole: plugin_code)
finishing_plugin = shared_library('finishing_plugin', 'finishing_plugin.cpp',
                                  dependencies: icemetrics_dep,
                                  gnu_symbol_visibility: 'inlineshidden')

test('plugins',
     executable('plugin_tests', 'plugin_test.cpp', link_with: finishing_plugin,
                dependencies: [suite_dep, icemetrics_dep, dependency('dl')]),
     env: {'FIRST_PLUGIN': first_plugin.full_path(), 'SECOND_PLUGIN': second_plugin.full_path()},
     depends: [first_plugin, second_plugin], suite: 'threads')
