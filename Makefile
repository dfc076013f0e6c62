PYTHON ?= python3
STUDY ?= demo
CORES ?= 8
TARGET ?= all
BIN := .venv/bin

# Through the environment, a folder's name stays text whatever it holds.
export TOUCHLINE_DATA := $(value DATA)
unexport DATA

.PHONY: all test setup

all: setup
	$(BIN)/snakemake --cores $(CORES) $(TARGET) --config study=$(STUDY) $${TOUCHLINE_DATA:+"data=$$TOUCHLINE_DATA"}

# TrackEval is the tests' reference. Its dependencies would overwrite our OpenCV, and boxes need none of them.
test: setup
	$(BIN)/python -m pip install --quiet --no-deps trackeval==1.3.0
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	DATA="$$TOUCHLINE_DATA" $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadgroup

setup: .venv/installed

.venv/installed: envs/requirements.txt pyproject.toml
	$(PYTHON) envs/check_platform.py
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint envs/requirements.txt --editable '.[dev]'
	@# The peer that scoring is timed and checked against, without the dependencies that its scorer does not import.
	$(BIN)/python -m pip install --quiet --no-deps got10k==0.1.3 shapely==2.2.0 wget==3.2
	@# The linkers beside which match_tracking reports. Their dependencies would overwrite our OpenCV.
	$(BIN)/python -m pip install --quiet --no-deps trackers==2.6.1 supervision==0.34.4 pydeprecate==0.16.0
	touch $@
