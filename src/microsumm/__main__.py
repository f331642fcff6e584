from microsumm.cli import main

main()
