"""The table of commands, and the meaning of their exit status.

Each command imports what it needs when it runs, so that `usv --help` and `usv stop` start quickly.
"""

import sys

import typer

from usv_control.cli import operate, predict, sail
from usv_control.cli.output import remarks
from usv_control.errors import InputError, JobError

app = typer.Typer(
    help="Follow paths and hold station with an unmanned boat. Start with: usv demo",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in sail.demo, sail.run, sail.sim:
    app.command()(command)
for service in operate.REQUESTS:
    app.command(service)(operate.request_command(service))
for command in operate.status, predict.predict:
    app.command()(command)

_EXTRA_OF = {
    "rclpy": "ros",
    "matplotlib": "plot",
    **dict.fromkeys(("cma", "joblib", "numba", "scipy"), "study"),
    **dict.fromkeys(("gymnasium", "onnx", "stable_baselines3", "torch"), "train"),
}


def main() -> None:
    try:
        app(prog_name="usv")
    except InputError as error:
        _fail(str(error), status=2)
    except JobError as error:
        _fail(str(error), status=1)
    except ModuleNotFoundError as error:
        if (extra := _EXTRA_OF.get(str(error.name).partition(".")[0])) is None:
            raise
        _fail(f'this needs {error.name}. In the checkout, run: pip install ".[{extra}]"', status=1)


def _fail(message: str, status: int) -> None:
    remarks.print(f"usv: {message}", soft_wrap=True)
    sys.exit(status)
