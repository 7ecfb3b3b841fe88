"""The `usv-hil` command."""

from hil.campaign.command import campaign
from usv_control.cli.application import application, run

app = application("Test the stack against stand-ins for the boat.")
app.callback()(lambda: None)  # Keeps `campaign` a subcommand while it is the only one.
app.command()(campaign)


def main() -> None:
    run(app, "usv-hil")
