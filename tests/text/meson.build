test('text', executable('text_tests', files('filter_text.cpp', 'printable.cpp', 'quantities.cpp'),
                        dependencies: [suite_dep, icemetrics_fmt_dep],
                        override_options: as_one_file))
