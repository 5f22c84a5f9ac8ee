PYTHON ?= python3
BIN := .venv/bin

.PHONY: simulate test test-quick test-bounds lint results

simulate: .venv/has-mstools
	$(BIN)/mstools simulate --n 100000

test: .venv/has-tools
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

test-quick: .venv/has-tools
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile -m "not slow and not bounds"

test-bounds: .venv/has-tools
	$(BIN)/pytest -m bounds

lint: .venv/has-tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

results: results-presets results-density results-start-cells results-record \
	results-efficiency results-optimum

results-presets results-record: PLOT_OPTIONS := --published configs/published.csv
results-efficiency: PLOT_OPTIONS := --column mean_efficiency
results-%: configs/%.toml .venv/has-plot
	rm -f results/$*.csv
	$(BIN)/mstools sweep $< --out results/$*.csv
	$(BIN)/mstools plot results/$*.csv --force $(PLOT_OPTIONS)

results-optimum: .venv/has-mstools
	rm -f results/optimum.csv
	$(BIN)/python results/optimum.py

results/speeds.png: results/speeds.csv results/presets.csv results/record.csv .venv/has-plot
	$(BIN)/python results/speeds.py

.venv/has-mstools: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/has-plot: .venv/has-mstools
	$(BIN)/pip install --quiet --editable ".[plot]"
	touch $@

.venv/has-tools: .venv/has-mstools
	$(BIN)/pip install --quiet --editable ".[all,test,lint]"
	touch $@
