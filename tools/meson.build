subdir('common')
subdir('explain')
