from hil.main import main

main()
