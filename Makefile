PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
SYSTEM_PACKAGES := build-essential python3-dev python3-venv espeak-ng libegl1 libegl-mesa0 \
	libgl1 libgl1-mesa-dri libdc1394-25
TEST_PACKAGES := libdc1394-dev python3-cv-bridge python3-sensor-msgs iproute2
BUILD_INPUTS := setup.py pyproject.toml requirements.txt constraints.txt \
	$(wildcard eddie_msgs/*.* eddie_msgs/*/*.* cmake/*.cmake cmake/*/*.* cmake/*/*/*.*)

export ROS_AUTOMATIC_DISCOVERY_RANGE := LOCALHOST

.PHONY: setup system demo lint test test-robot bench

setup: $(VENV)/.installed
	@$(BIN)/eddie fetch

system:
	@scripts/install-system-packages $(SYSTEM_PACKAGES)

$(VENV)/.installed: $(BUILD_INPUTS) | system
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[sim,viewer,test]'
	touch $@

demo: setup
	$(BIN)/eddie demo

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

test: lint
	@scripts/install-system-packages $(TEST_PACKAGES)
	$(BIN)/pytest

# The same tests on the distribution's OpenCV, NumPy and cv_bridge, as on a robot.
test-robot:
	@scripts/install-system-packages $(SYSTEM_PACKAGES) $(TEST_PACKAGES)
	scripts/robot-like-environment .venv-robot
	.venv-robot/bin/pytest

bench: setup
	$(BIN)/pip install --quiet --requirement benchmarks/requirements.txt
	$(BIN)/python -m benchmarks.speed
