if get_option('examples').disabled()
  subdir_done()
endif

plan_python = find_program('python3')
plan_env = suite_env + {'ICEMETRICS_PLAN': icemetrics_plan.full_path(),
                        'PYTHONDONTWRITEBYTECODE': '1'}

foreach topic : ['command_line', 'filters', 'recorded', 'reporters', 'table_files',
                'other_writers', 'version_3']
  test('plan_' + topic, plan_python, args: ['-m', 'unittest', 'test_' + topic],
       workdir: meson.current_source_dir(), env: plan_env, depends: icemetrics_plan, timeout: 300,
       suite: topic == 'recorded' ? ['threads'] : [], priority: topic == 'recorded' ? 5 : 0)
endforeach

foreach topic : ['java_reads_reports', 'random_tables']
  test('plan_' + topic, plan_python, args: ['-m', 'unittest', 'test_' + topic],
       workdir: meson.current_source_dir(), env: plan_env + oracle_env, depends: icemetrics_plan,
       timeout: 900, suite: 'matrix')
endforeach
