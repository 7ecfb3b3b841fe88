"""What `usv` and `usv-hil` share: how help looks, and what each exit status means."""

import sys

import typer

from usv_control.cli.output import remarks
from usv_control.errors import InputError, JobError

_EXTRA_OF = {
    "rclpy": "ros",
    "std_srvs": "ros",
    "matplotlib": "plot",
    "distributed": "cluster",
    **dict.fromkeys(("cma", "joblib", "numba", "ruamel", "scipy"), "study"),
    **dict.fromkeys(("gymnasium", "onnx", "stable_baselines3", "torch"), "train"),
}


def application(description: str) -> typer.Typer:
    return typer.Typer(
        help=description,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )


def run(app: typer.Typer, name: str) -> None:
    try:
        app(prog_name=name)
    except InputError as error:
        _fail(f"{name}: {error}", status=2)
    except JobError as error:
        _fail(f"{name}: {error}", status=1)
    except ModuleNotFoundError as error:
        if (extra := _EXTRA_OF.get(str(error.name).partition(".")[0])) is None:
            raise
        _fail(
            f'{name}: this needs {error.name}; in the checkout, pip install ".[{extra}]"', status=1
        )


def _fail(message: str, status: int) -> None:
    remarks.print(message, soft_wrap=True)
    sys.exit(status)
