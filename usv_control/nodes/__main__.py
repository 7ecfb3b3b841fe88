from usv_control.nodes.main import main

main()
