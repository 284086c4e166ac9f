test('explain',
     executable('explain_tests', support_tests,
                files('blocks.cpp', 'filter_text.cpp', 'findings.cpp', 'logging.cpp',
                      'quantities.cpp', 'scan_cost.cpp', 'summaries.cpp'),
                dependencies: [suite_dep, icemetrics_fmt_dep], override_options: as_one_file),
     suite: ['threads'])
