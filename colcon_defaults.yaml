# colcon does not look inside one package for another.
build: &both
  base-paths: [., eddie_msgs]
test: *both
list: *both
