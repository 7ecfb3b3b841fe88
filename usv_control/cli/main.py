"""The table of commands.

Each command imports what it needs when it runs, so that `usv --help` and `usv stop` start quickly.
"""

from usv_control.cli import operate, predict, sail
from usv_control.cli.application import application, run

app = application("Follow paths and hold station with an unmanned boat. Start with: usv demo")
app.command()(sail.demo)
app.command()(sail.run)
app.command()(sail.sim)
for service in operate.REQUESTS:
    app.command(service)(operate.request_command(service))
app.command()(operate.status)
app.command()(predict.predict)


def main() -> None:
    run(app, "usv")
