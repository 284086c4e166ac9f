planning_metrics = static_library('planning_metrics', 'planning_metrics.cpp',
                                  dependencies: icemetrics_dep)
cxx11_engine = executable('cxx11-engine', 'engine.cpp', link_with: planning_metrics,
                          override_options: 'cpp_std=c++11')
