PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
UV ?= $(or $(shell command -v uv),.uv/bin/uv)
HAS_JAVA := $(shell command -v java >/dev/null && command -v mvn)
NEO4J_LTS := 5.26.30
# Optional features, separated by commas: make install EXTRAS=train,rules
EXTRAS ?=
comma := ,
INSTALLED := $(VENV)/installed-$(EXTRAS)
INSTALLED_DEV := $(VENV)/installed-dev$(if $(EXTRAS),$(comma)$(EXTRAS))
PYTEST := OMP_NUM_THREADS=1 $(BIN)/python -m pytest --numprocesses 2 --dist loadfile
# uv compiles no bytecode, so Python must cache what it imports.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo install test test-neo4j-lts lint neo4j

demo: $(INSTALLED)  ## Analyse the made-up example, and print the ranking and the report's path
	@mkdir -p demo
	$(BIN)/aspectgraph analyze examples/reviews.csv --products examples/products.csv --db demo/reviews.graph
	$(BIN)/aspectgraph query brands --db demo/reviews.graph --top 7
	$(BIN)/aspectgraph graph --db demo/reviews.graph --out demo/graph.html
	$(BIN)/aspectgraph report --db demo/reviews.graph --out demo/report.html

install: $(INSTALLED)

test: $(INSTALLED_DEV) $(if $(HAS_JAVA),server/lib)
	$(if $(HAS_JAVA),,@echo "There is no Java or no Maven, so the Neo4j tests are skipped.")
	$(PYTEST) $(ARGS)

test-neo4j-lts: $(INSTALLED_DEV) server/lib-lts  ## Run the tests that use Neo4j on its long-term support release
	NEO4J_JARS=$(CURDIR)/server/lib-lts $(PYTEST) -k neo4j $(ARGS)

lint: $(VENV)/installed-dev,train  ## mypy needs the types of the training libraries
	$(BIN)/python -m ruff check .
	$(BIN)/python -m ruff format --check .
	$(BIN)/python -m mypy

neo4j: $(INSTALLED) server/lib  ## Run Neo4j on localhost:7687 without Docker, with the password from .env
	@$(BIN)/python server/start.py

server/lib-lts: MAVEN_OPTIONS := -Dneo4j.version=$(NEO4J_LTS)
server/lib server/lib-lts: server/pom.xml
	$(if $(HAS_JAVA),,$(error Neo4j needs Java 25 and Maven))
	rm -rf $@ $@.partial
	mvn --quiet --batch-mode --file $< $(MAVEN_OPTIONS) dependency:copy-dependencies -DoutputDirectory=$(@F).partial
	@mv $@.partial $@ && touch $@

# Any Python can install uv. It runs outside the checkout, where pyenv does not demand the version in .python-version.
.uv/bin/uv:
	cd / && $(PYTHON) -m venv "$(CURDIR)/.uv"
	.uv/bin/python -m pip install --quiet uv

# uv finds the Python in .python-version, or downloads it.
$(BIN)/python: | $(UV)
	$(UV) venv --quiet --seed $(VENV)

$(VENV)/installed-: pyproject.toml | $(BIN)/python $(UV)
	$(UV) pip install --quiet --python $(BIN)/python --editable .
	@touch $@

$(VENV)/installed-%: pyproject.toml | $(BIN)/python $(UV)
	$(UV) pip install --quiet --python $(BIN)/python --editable ".[$*]"
	@touch $@
