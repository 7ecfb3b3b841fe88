"""The table of commands.

Each command imports what it needs when it runs, so that `usv --help` and `usv stop` start quickly.
"""

from usv_control.cli import (
    dockside,
    evaluate,
    identify,
    init,
    missions,
    nmea,
    operate,
    predict,
    reproduce_dp,
    reproduce_path_following,
    review,
    sail,
    train,
)
from usv_control.cli.application import application, run

app = application("Follow paths and hold station with an unmanned boat. Start with: usv demo")
app.command()(sail.demo)
app.command()(sail.run)
app.command()(sail.sim)
for service in operate.REQUESTS:
    app.command(service)(operate.request_command(service))
app.command()(operate.status)
app.command()(review.report)
app.command()(review.replay)
app.command()(nmea.nmea)
app.command()(init.init)
app.command()(dockside.doctor)
app.command()(identify.identify)
app.command()(predict.predict)
app.command()(evaluate.evaluate)
app.command()(train.train)
app.command()(train.tune)
app.command()(train.export)

mission = application("Look at a mission file, or send it. Example: usv mission show demo")
mission.command("show")(missions.show_mission)
mission.command("start")(missions.start_mission)
app.add_typer(mission, name="mission")

thruster = application("Try the thrusters at the dock. Example: usv thruster test boat.yaml")
thruster.command("test")(dockside.thruster_test)
app.add_typer(thruster, name="thruster")

reproduce = application("Reproduce a paper's tables and figures. Example: usv reproduce dp -o out")
reproduce.command("dp")(reproduce_dp.reproduce_dp)
reproduce.command("path-following")(reproduce_path_following.reproduce_path_following)
app.add_typer(reproduce, name="reproduce")


def main() -> None:
    run(app, "usv")
