"""Builds a model in a staging directory, and moves it into the output directory only when it is complete."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from aspectgraph.errors import InputError
from aspectgraph.folders import CHECKPOINTS, CONFIG_FILE, list_model_files, read_config


@contextmanager
def stage_model(output_directory: Path) -> Iterator[Path]:
    """Yield an empty directory to build a model in. On success, install it and delete the checkpoints.

    After an exception, `output_directory` has its previous model, if any, and the checkpoints to resume from.
    """
    checkpoint_directory = output_directory / CHECKPOINTS
    staging_directory, backup_directory = checkpoint_directory / "staging", checkpoint_directory / "backup"
    with _convert_write_errors(output_directory):
        for directory in staging_directory, backup_directory:
            shutil.rmtree(directory, ignore_errors=True)
            directory.mkdir(parents=True)
    try:
        yield staging_directory
        with _convert_write_errors(output_directory):
            _install_model(staging_directory, output_directory, backup_directory)
    finally:
        shutil.rmtree(staging_directory, ignore_errors=True)
    shutil.rmtree(checkpoint_directory, ignore_errors=True)


def _install_model(staging_directory: Path, output_directory: Path, backup_directory: Path) -> None:
    """Swap the files by renaming. The old config moves first and the new one last, so a mix of two never loads."""
    read_config(staging_directory)  # Raises if no model was built.
    old_names = [name for name in list_model_files(output_directory) if (output_directory / name).is_file()]
    new_names = [name for name in list_model_files(staging_directory) if (staging_directory / name).is_file()]
    for name in new_names:
        with (staging_directory / name).open("r+b") as stream:
            os.fsync(stream.fileno())
    moves = [(output_directory / name, backup_directory / name) for name in sorted(old_names, key=CONFIG_FILE.__ne__)]
    moves += [(staging_directory / name, output_directory / name) for name in sorted(new_names, key=CONFIG_FILE.__eq__)]
    try:
        for source, target in moves:
            target.parent.mkdir(exist_ok=True)
            source.replace(target)
    except BaseException:
        for source, target in reversed(moves):
            if target.exists() and not source.exists():
                target.replace(source)
        raise
    for directory in {(output_directory / name).parent for name in old_names} - {output_directory}:
        with suppress(OSError):  # It is not empty.
            directory.rmdir()


@contextmanager
def _convert_write_errors(output_directory: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"--out {output_directory} cannot be written: {error.strerror}.") from None
