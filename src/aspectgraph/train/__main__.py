"""Trains, exports and calibrates the opinion model. Run it again to resume."""

import argparse
import logging
from dataclasses import fields, replace
from pathlib import Path

from aspectgraph.errors import AspectGraphError
from aspectgraph.train.opinions.recipe import BUNDLED, Recipe


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m aspectgraph.train", description=__doc__)
    parser.add_argument("data", type=Path, help="folder of labelled sets, a subfolder each")
    parser.add_argument("--out", type=Path, required=True, help="folder for the checkpoint and the model")
    parser.add_argument("--overwrite", action="store_true", help="replace a finished model in --out")
    parser.add_argument("--exclude", type=Path, help="JSON Lines file of further texts never to train on")
    parser.add_argument("--start", type=Path, metavar="MODEL", help="a trained model to go on from")
    parser.add_argument("--teachers", type=Path, nargs="+", default=(), metavar="MODEL", help="models to distil")
    parser.add_argument("--texts", type=Path, nargs="+", default=(), metavar="FILE", help="reviews for them to read")
    parser.add_argument(
        "--set-teachers", type=Path, nargs="+", default=(), metavar="MODEL", help="others, for the sets"
    )
    parser.add_argument("--leave-out", nargs="+", default=(), metavar="SET", help="sets not to train or choose on")
    parser.add_argument("--language", choices=BUNDLED, default="en", help="which bundled model's recipe to follow")
    for field in fields(Recipe):
        if field.name not in ("leave_out", "language"):
            defaults = ", ".join(f"{getattr(recipe, field.name)} ({name})" for name, recipe in BUNDLED.items())
            parser.add_argument("--" + field.name.replace("_", "-"), type=type(field.default), help=defaults)
    options = vars(parser.parse_args())
    paths = {
        name: options.pop(name) for name in ("data", "out", "exclude", "start", "teachers", "texts", "set_teachers")
    }
    overwrite = options.pop("overwrite")
    logging.basicConfig(format="%(message)s")
    logging.getLogger("aspectgraph").setLevel(logging.INFO)
    try:
        from aspectgraph.train.opinions.build import build
    except ModuleNotFoundError as error:
        parser.exit(1, f'Error: training needs {error.name}. In a clone, run: pip install ".[train]"\n')
    try:
        chosen = {name: value for name, value in options.items() if value is not None}
        chosen["leave_out"] = tuple(options["leave_out"])
        build(replace(BUNDLED[options["language"]], **chosen), overwrite=overwrite, **paths)
    except AspectGraphError as error:
        parser.exit(1, f"Error: {error}\n")


if __name__ == "__main__":
    main()
