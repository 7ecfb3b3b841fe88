BIN := .venv/bin
NEWEST := $(file < .python-version)

# Where ROS is sourced, its own Python and rclpy are used. Elsewhere the `ros` extra brings rclpy from
# PyPI, where it has no build for a Python newer than the one in .python-version.
ifdef ROS_DISTRO
PYTHON ?= python3
VENV_OPTIONS := --system-site-packages
EXTRAS := plot,study
LIMITS := --requirement deploy/beside-ros.txt
else
PYTHON ?= $(or $(shell command -v python$(NEWEST)),python3)
EXTRAS := ros,plot,study
endif

USV_GAZEBO ?= $(HOME)/.cache/usv_control/gazebo
MICROPYTHON := $(HOME)/.cache/usv_control/micropython
CONDA ?= micromamba
export USV_GAZEBO

.PHONY: demo test gazebo test-gazebo test-browser micropython test-firmware stored-replay bench lint docs

demo: .venv/sailing
	$(BIN)/usv demo

test: .venv/development
	$(BIN)/pytest --numprocesses 2 --dist loadgroup

gazebo: $(USV_GAZEBO)/bin/gz

test-gazebo: .venv/development gazebo
	$(BIN)/pytest -m gazebo test/gazebo

micropython: $(MICROPYTHON)/bin/micropython

test-firmware: .venv/development micropython
	$(BIN)/pytest -m micropython test/hil

test-browser: .venv/development
	$(BIN)/pytest -m browser test/browser

stored-replay: .venv/sailing
	$(BIN)/usv replay test/data/logs/format-1.mcap --csv test/data/logs/format-1.replay.csv

bench: .venv/development
	$(BIN)/python benchmarks/real_time/compare.py

lint: .venv/development
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: .venv/sailing
	$(BIN)/python docs/tables.py

$(USV_GAZEBO)/bin/gz:
	$(CONDA) create --yes --quiet --prefix $(USV_GAZEBO) --override-channels --channel conda-forge \
		libgz-sim8=8.10.0 gz-transport14-python=14.1.0 python=3.11

$(MICROPYTHON)/bin/micropython:
	$(CONDA) create --yes --quiet --prefix $(MICROPYTHON) --override-channels --channel conda-forge \
		"micropython>=1.22"

.venv/sailing: setup.py
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info[:2] > tuple(map(int, "$(NEWEST)".split("."))) and \
		"rclpy and onnxruntime have no build for this Python yet; install Python $(NEWEST)")'
	$(PYTHON) -m venv $(VENV_OPTIONS) .venv
	$(BIN)/pip install --quiet -e ".[$(EXTRAS)]" $(LIMITS)
	touch $@

.venv/development: .venv/sailing
	$(BIN)/pip install --quiet -e ".[$(EXTRAS),train,test,lint]" $(LIMITS)
	touch $@
