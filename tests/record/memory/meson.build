# A program of its own, since it replaces operator new, which would blind the sanitizers.
test('memory',
     executable('memory_tests', 'allocation_test.cpp', allocations_source,
                dependencies: [suite_dep, icemetrics_dep]),
     suite: 'once')
