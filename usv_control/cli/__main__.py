from usv_control.cli.main import main

main()
