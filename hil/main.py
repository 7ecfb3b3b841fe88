"""The `usv-hil` command."""

from hil.bench.command import bench, test
from hil.campaign.command import campaign
from hil.vrx.command import gazebo
from usv_control.cli.application import application, run

app = application("Test the stack against stand-ins for the boat.")
app.command()(bench)
app.command()(test)
app.command()(gazebo)
app.command()(campaign)


def main() -> None:
    run(app, "usv-hil")
