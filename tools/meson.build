subdir('common')
subdir('explain')
subdir('collect')
