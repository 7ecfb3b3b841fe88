PYTHON ?= python3
BIN := .venv/bin

# Where ROS is sourced, its own rclpy is used; elsewhere the `ros` extra brings one from PyPI.
ifdef ROS_DISTRO
VENV_OPTIONS := --system-site-packages
EXTRAS := plot,study
LIMITS := "numpy<2"
else
EXTRAS := ros,plot,study
endif

.PHONY: demo test lint docs

demo: .venv/sailing
	$(BIN)/usv demo

test: .venv/development
	$(BIN)/pytest

lint: .venv/development
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: .venv/sailing
	$(BIN)/python docs/tables.py

.venv/sailing: setup.py
	$(PYTHON) -m venv $(VENV_OPTIONS) .venv
	$(BIN)/pip install --quiet -e ".[$(EXTRAS)]" $(LIMITS)
	touch $@

.venv/development: .venv/sailing
	$(BIN)/pip install --quiet -e ".[$(EXTRAS),train,test,lint]" $(LIMITS)
	touch $@
